# The default pipeline. docs/components.md describes each stage and its options.
language: zh
pipeline:
  - name: JiebaTokenizer
    dictionary_path: dict
  - name: RegexFeaturizer
  - name: CountVectorsFeaturizer
  - name: BertVectorsFeaturizer
  - name: DIETClassifier
  # For listed entities that no example teaches.
  - name: RegexEntityExtractor
    defer_to_taggers: true
  - name: DucklingEntityExtractor
    dimensions: domain
  - name: EntitySynonymMapper
  - name: ResponseSelector
  - name: RequestFinder
  - name: FallbackClassifier
    threshold: 0.25
    ambiguity_threshold: 0
