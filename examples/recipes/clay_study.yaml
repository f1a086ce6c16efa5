# yaml-language-server: $schema=recipe.schema.json
version: 1
description: >-
  Swaps one material for a new matte clay wherever it is used.
  Use it to judge the form without paint; undo the flow to get the paint back.
phrases: [clay model look, judge the form without paint]
inputs:
  paint: { type: material, description: Which material gives way to clay? }
  color:
    {
      type: color,
      default: [0.55, 0.36, 0.25],
      description: "The clay's colour: #RRGGBB, or three linear numbers",
    }
steps:
  - tool: create_material
    arguments: { name: Study Clay, type: Plastic, color: $inputs.color, roughness: 0.9 }
  - tool: assign_materials
    arguments: { replace: $inputs.paint, material: Study Clay }
