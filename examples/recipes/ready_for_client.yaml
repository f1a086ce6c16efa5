# yaml-language-server: $schema=recipe.schema.json
version: 1
description: >-
  Sets the opening configuration, saves the standard views, opens on one of them and audits the scene.
  Use it before a scene goes to a client.
phrases: [get the scene ready for the client, set up the client presentation]
inputs:
  configuration: { type: variant_set, description: Which variant set does the client see first? }
steps:
  - tool: activate_variant
    arguments: { name: $inputs.configuration }
  - id: saved
    tool: create_standard_views
    arguments: { views: [three_quarter, front, left, rear], prefix: Client }
  - tool: activate_viewpoint
    arguments: { name: $steps.saved.viewpoints.0 }
  - tool: clear_selection
  - tool: audit_scene
