# rasa-nlu-gao's pipeline, with a BiLSTM.
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: BertVectorsFeaturizer
  - name: EmbeddingBertIntentClassifier
  - name: BilstmCRFEntityExtractor
    model_type: bilstm
