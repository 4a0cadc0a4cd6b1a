# rasa-nlu-gao's pipeline, with an IDCNN.
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: BertVectorsFeaturizer
  - name: EmbeddingBertIntentClassifier
  - name: BilstmCRFEntityExtractor
    model_type: idcnn
