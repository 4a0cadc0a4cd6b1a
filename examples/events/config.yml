language: zh
pipeline:
  - name: JiebaTokenizer
  - name: BertVectorsFeaturizer
  - name: DMCNNEventExtractor
