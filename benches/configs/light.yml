# A usual Rasa pipeline with no neural network. Rasa and mingbai both run this file.
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - {name: CountVectorsFeaturizer, analyzer: char_wb, min_ngram: 1, max_ngram: 4}
  - name: LogisticRegressionClassifier
  - name: CRFEntityExtractor
