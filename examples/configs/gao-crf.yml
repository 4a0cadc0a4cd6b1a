# rasa-nlu-gao's pipeline, with a CRF.
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: BertVectorsFeaturizer
  - name: EmbeddingBertIntentClassifier
  - name: CRFEntityExtractor
