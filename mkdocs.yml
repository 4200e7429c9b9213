site_name: netogeny
site_description: What kind of network is this, and what process could have made it?
strict: true
hooks: [docs/hooks.py]
exclude_docs: |
  *.py
  __pycache__/
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: { warnings: false }
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            separate_signature: true
            members_order: source
            heading_level: 3
markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Getting started:
      - tutorial.md
      - worked-messages.md
      - worked-groups.md
  - What is it, and what made it:
      - analyze.md
      - explain.md
      - classify.md
      - identify.md
      - survey.md
  - What does it measure:
      - measures.md
      - nodes.md
      - weights.md
      - direction.md
      - scale-free.md
  - Is that more than chance:
      - compare.md
      - nulls.md
      - small-world.md
      - communities.md
      - homophily.md
      - motifs.md
      - rich-club.md
  - How did it grow:
      - growth.md
      - attachment.md
      - forecast.md
  - What happens on it, and what is missing:
      - robustness.md
      - search.md
      - link-prediction.md
      - disambiguation.md
  - Models:
      - random-graphs.md
      - growth-models.md
      - mechanism-models.md
  - Studies:
      - studies.md
      - study-growth.md
      - study-random-graphs.md
  - Your data and tools:
      - files.md
      - other-libraries.md
      - networkx-backend.md
      - notebooks.md
      - coming-from.md
  - Reference:
      - api.md
      - cli.md
      - performance.md
      - races.md
      - limits.md
