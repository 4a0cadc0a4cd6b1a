language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: own_stages.PlateExtractor
  - name: own_stages.Sentiment
    least_odds: 2
