# Rasa Core alone: mingbai does the understanding, so there is no pipeline.
recipe: default.v1
assistant_id: mingbai-demo
language: zh
pipeline: []
policies:
  - name: RulePolicy
