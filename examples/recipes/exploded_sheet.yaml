# yaml-language-server: $schema=recipe.schema.json
version: 1
description: >-
  Shows one assembly alone, pulls it apart and renders it from three sides.
  Use it for a supplier or a parts catalogue; undo the flow to put it together again.
phrases: [supplier sheet, parts catalogue page]
inputs:
  assembly: { type: node, description: Which assembly? }
  distance: { type: number, optional: true, description: "How far the outermost part moves, in mm" }
  views: { type: viewpoint, list: true, default: [three_quarter, left, top] }
steps:
  - tool: explode_assembly
    arguments: { unique_paths: [$inputs.assembly], distance: $inputs.distance }
  - tool: isolate_parts
    arguments: { unique_paths: [$inputs.assembly] }
  - tool: stage_variant_review
    arguments: { variant_sets: [], viewpoints: $inputs.views, width: 1280, height: 720, title: Exploded view }
checks:
  - { id: shown, kind: visible, unique_paths: [$inputs.assembly], expected: true }
