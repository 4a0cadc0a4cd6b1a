language: zh
pipeline:
  - name: JiebaTokenizer
  - name: BertVectorsFeaturizer
  # Finds the people to pair, from the types that the relation examples give their ends.
  - name: BilstmCRFEntityExtractor
  - name: BiGRURelationExtractor
