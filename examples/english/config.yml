# The default pipeline, in English.
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
  - name: CountVectorsFeaturizer
  - name: BertVectorsFeaturizer
  - name: DIETClassifier
  - name: EntitySynonymMapper
  - name: ResponseSelector
  - name: RequestFinder
  - name: FallbackClassifier
    threshold: 0.25
    ambiguity_threshold: 0
