/**
 * The words of the trade, by what they mean. Search and goal matching see a text's concepts beside its
 * words, so "colourway" finds a tool whose phrases say "variant". A word may have several meanings;
 * the longest expression wins, which keeps "wing mirror" from meaning mirror and "set up" from meaning set.
 */
export const VOCABULARY: Record<string, string> = {
  // Asking
  list: "list, which, what, enumerate, available, are there, is there, exist, how many, tell me, browse, inventory, names of, do we have, read, query, fetch, dump, print, catalogue, catalog",
  find: "find, search, locate, look up, lookup, look for, where is, where are, hunt, named, called, matching, containing, wildcard",
  details:
    "detail, info, information, properties, inspect, attributes, contents, contain, inside, describe, tell me about, drives, drive, switches on, affects, controls",
  summary: "summary, summarise, summarize, overview, statistics, stats, count, totals, at a glance, rundown",
  current:
    "current, currently, now, right now, active, present, at the moment, as it is, as is, live, actual",
  many: "all, every, each, batch, both, bulk, whole range, full set, set of, series, matrix, grid, lineup, line up of, per, across, several, mass",
  single: "single, one, quick, just one, a still",
  combination: "combination, combo, permutation, crossed with, times, ×",

  // Doing
  create:
    "create, add, new, generate, build, set up, setup, define, author, fresh, make a, make me, make one, make some, make new, wire up, drop a, auto create, need a new, its own, their own, own entry, populate, scaffold, produce",
  set: "set, change, adjust, tweak, edit, modify, tune, alter, increase, decrease, reduce, bump, turn up, turn down",
  activate:
    "activate, switch to, switch over, go to, jump to, jump, recall, use, execute, trigger, fly to, flip to, change to, look through, apply, choose, enable",
  show: "unhide, un hide, reveal, show, visible, visibility, turn on, switch on, back on, display, reappear, show again",
  hide: "hide, hidden, invisible, conceal, turn off, switch off, take off, get rid of, blank out, out of the way, disappear, visibility off, remove, hid, lose the, ditch, drop from view, turn off visibility, turn off the visibility, switch off visibility",
  only: "only, just, solo, isolate, isolation, alone, by itself, by themselves, on its own, on their own, nothing but, nothing else, single out, exclusively",
  isolate: "isolate, solo",
  others:
    "everything else, the rest, all else, all other, all the other, everything but, everything except, all but, all except, apart from, other than, except, everything that isn t, everything that is not, whatever isn t, everything bar, all bar, hide everything, hide all but, anything else, surrounding, clear away, rest away, the rest away, lose the rest, nothing on screen but",
  move: "move, translate, translation, shift, nudge, raise, lower, lift, slide, push, pull, offset, drop, drag, reposition, displace, bump, shove, budge",
  rotate:
    "rotate, rotation, turn, spin, tilt, swing, twist, steer, yaw, pitch, roll, euler, degree, deg, orientation",
  scale: "scale, resize, bigger, larger, smaller, shrink, enlarge, stretch, percent, grow, twice as",
  restore:
    "restore, back, reset, return, revert, go back, roll back, rollback, reassemble, back together, unexplode, un explode, collapse, recover, un move, unmove, un rotate, put right, put it back, put them back, put both back",
  original:
    "original, originally, where it was, where they were, where it started, where they started, where it belongs, where they belong, came from, initial, home, starting, as it was, as they were, in place, into place, before you moved, before we moved, used to be, factory, previous, old, design position, as it did, before change, home again, it was before, they were before, started out, design intent, closed position, how they sat, how it sat, how it was, how they were, as before, like before, sat before, where it stood, where it sat, displaced, reassemble, back together, where it came, put it back, put them back, put both back",
  place:
    "position, place, location, spot, pose, transform, transformation, coordinates, xyz, placement, origin",
  undo: "undo, take back, ctrl z, reverse, last edit, last change, last step, last action, oops, mistake",
  rename:
    "rename, relabel, new name, prefix, suffix, retitle, call it, call this, call the, naming of, change the name, change name",
  assign:
    "assign, assignment, reassign, apply, put on, paint, repaint, respray, dress, shade, cover, map, mapping, allocate, should be",
  replace:
    "replace, replacement, swap, swap out, substitute, anywhere, instead of, in place of, remap, exchange, everywhere, wherever, throughout, globally, become, in favour of, in favor of, retire, currently has, that uses, that has, using, every use of, all uses of, every instance of, all instances of, anything that s, anything that is, anything in, anything with, everything that s, everything that is, everything in, everything with, whatever is, whatever has, change all, change every, turn all, turn every, switch all, de chrome, dechrome, drop in favour, all what, all that has, all that is, all parts in, every part that, should become, across the whole, all over the",
  compare:
    "compare, comparison, diff, differ, difference, different, versus, vs, between, side by side, against, delta, contrast, distinguish, tell apart, deviate, deviation, disagree, separates, a b, identical, gain, going from, what changes, what s changed, extra, apart from each other, the same as, are the same, doesn t have, lacks, oppose, not equal, something else than, anything that the, goes from, go from, parts change, changes from, relative to the, next to each other, not shared, in common",
  match:
    "match, how close, how closely, how well, how far off, closer, similar, similarity, resemble, resemblance, overlay, overlap, deviate, deviation, score, faithful, look like, line up with",
  explode:
    "explode, exploded, explosion, apart, blow up, blow out, blown, burst, spread, fan out, disassemble, dismantle, tear down, teardown, break out, break up, separate, radially, parts outward, pieces outward, components outward, bits outward, everything outward, all outward, scatter, ikea, away from each other, pull out, splay, space out, in pieces, into pieces, to pieces, to bits, haynes, parts diagram, service manual, away from the middle, away from the centre, away from the center, distance between all, all the pieces, its components, its parts, fan, air around, air between, breathing room",
  align:
    "align, alignment, flush, line up, lined up, snap, butt, abut, level with, centre on, center on, centred, centered, seat the, seat it, seat them, sit, resting, stack, on top of, dock, mate, coplanar, in line with, same height as, up against, until it touches, so it touches, just touching, off the, proud of, hard against, planted, centre the, center the, centric, concentric, so that it touches, put it down, set it down, sit down, bring down to, distribute evenly, space it, space them evenly, space the, it s touching, down on the, down onto, rest it on, rest on the, rests on the, snug",
  ground: "ground, floor, ground plane, road, z 0, floating, hovering",
  mirror:
    "mirror, mirror image, mirrored, symmetric, symmetrical, symmetrically, symmetry, symmetrise, symmetrize, reflect, reflection, flip across, the mirror image, the mirror of, mirror the, mirror it, mirror that, mirror this, flip it across, flipped across, midplane, mid plane, over the centre, over the center, across the centre, across the center, y 0 plane, xz plane",
  twin: "twin, other side, opposite, counterpart, partner, pair, sibling, centreline, centerline, centre line, center line, centre plane, center plane, other one, driver side, passenger side, nearside, offside, own side, both sides, across the car, left and right, left right, right hand one, left hand one, right one, left one, to the right side, to the left side, onto the right, onto the left",
  same: "same, match, copy, identical, equal, likewise, follow",
  audit:
    "audit, sanity check, preflight, pre flight, qa, qc, validate, validation, vet, lint, once over, check over, go over, go through, look over, checkup, check up, checklist, quality check, hygiene, housekeeping, sweep, punch list, snag list, look the whole, health check, inspection, acceptance, findings, snagging list, reject, picky, red flag, pass muster, validation pass",
  check:
    "check, verify, make sure, review, inspect, scan, examine, test, ready, good to go, fit to, safe to, ok to, okay to",
  handover:
    "handover, hand over, handoff, hand off, hand it, handing, deliver, delivery, deliverable, ship, goes to, goes out, go out, release, publish, archive, client, agency, supplier, customer, sign off, signoff, pass it, passing, inherit, take over, takes over, on leave, colleague, next person, presentation, deadline, send it, send this, send off, sending, is sent, gets sent",
  problem:
    "problem, issue, wrong, broken, missing, unused, duplicate, error, fault, junk, clutter, mess, clean, cleanup, clean up, tidy, health, healthy, leftover, orphan, dodgy, embarrassing, trip up, trip him up, trip her up, bite, surprise, nasty, warning, condition, gotcha",
  fix: "fix, repair, mend, remedy, suggest",
  measure:
    "measure, measurement, dimension, size, how big, how long, how wide, how tall, how far, length, width, height, distance, bounding box, bbox, extent, wheelbase",
  gap: "gap, clearance, spacing, shut line, shutline, clear of",
  contact:
    "touching, contact, overlap, intersect, collide, collision, clash, penetrate, interference, relation, relationship, relative to, each other, adjacent",
  seen: "in frame, in shot, in view, off frame, off screen, out of frame, occluded, occlusion, blocked, blocking, obscured, cropped, cut off, camera see, can be seen, frustum, on screen, covered, outside of the picture, outside the frame, in the picture",
  frame: "frame, zoom, focus, fit, close up, closeup, fill the, home in, centre the view, center the view",
  select: "select, selection, selected, highlight, pick, clicked, mark, hilight, marquee",
  deselect: "deselect, unselect, clear, select none, select nothing",
  save: "save, store, write, keep, persist, bookmark, remember, ctrl s, record, overwrite",
  load: "load, open, reopen, reload",
  import: "import, bring in, merge, ingest, pull in, read in, additionally",
  export: "export, write out, output, convert, save out",
  stop: "cancel, abort, stop, kill, halt, abandon, interrupt, give up, break off",
  finish:
    "finish, complete, done, wrap up, close out, conclude, finalise, finalize, sign off this, close the flow",

  // Things
  picture:
    "picture, pic, image, render, rendering, shot, beauty shot, shoot, frames, thumbnail, png, jpg, jpeg, visual, capture, packshot, photograph the, photograph each, photograph every, photograph all, stills, photo, a still, snap a",
  review:
    "review, beauty shots, contact sheet, shot list, shotlist, lookbook, look book, deck, gallery, proof sheet, overview sheet, mood board of, comparison sheet, review board",
  screenshot:
    "screenshot, screen shot, screengrab, screen grab, grab, screen capture, screencap, viewport, print screen",
  film: "film, video, movie, animation, animated, clip, mp4, fps, frames a second, frames per second, footage",
  resolution: "resolution, 4k, 8k, hd, 1080p, hi res, high res, pixel, px, 1920x1080, 3840x2160, 1280x720",
  variant:
    "variant, variant set, vset, vsets, varset, colourway, colorway, colour way, color way, configuration, config, trim level, trim line, spec, derivative, edition, package, pack, option, version, livery, look, theme, grade, equipment line, cmf, trim",
  sets: "variant set, vset, varset, sets, a set, one set, own set, variants, as variant sets",
  switch: "switch, switch node, switches, toggle, choice, child",
  direction:
    "front, rear, side, top, profile, three quarter, 3 4, behind, above, overhead, plan, elevation, hero",
  view: "view, angle, viewpoint, view point, vp, bookmark, camera position, saved view, perspective, preset, shot, saved angle, stored view",
  standard:
    "standard, usual, canonical, orthogonal, ortho, default, classic, six, basic, typical, normal, regular, stock, conventional",
  turntable:
    "turntable, turn table, orbit, 360, around, all round, ring, circle, circling, walkaround, walk around, evenly spaced, carousel",
  camera: "camera, cam, lens, focal length, fov, field of view, orthographic, eye",
  material: "material, shader, finish, mat, surface finish, texture, appearance, cmf, finishes",
  substance:
    "paint, carpaint, car paint, leather, chrome, plastic, glass, carbon, aluminium, aluminum, rubber, alcantara, fabric, wood, metal, steel, brushed, piano black, nappa, vinyl, suede, walnut, oak, clearcoat, lacquer, satin, anodised, anodized",
  colour:
    "colour, color, rgb, tint, hue, red, blue, green, black, white, grey, gray, silver, yellow, orange, gold, bronze, beige, brown, purple, candy, graphite, anthracite, pearl, metallic",
  gloss:
    "roughness, rough, gloss, glossy, glossier, matte, matt, shiny, shinier, darker, lighter, diffuse, reflectivity, base colour, base color",
  node: "node, part, object, component, geometry, geo, mesh, item, piece, assembly, subassembly, group",
  carPart:
    "door, hood, bonnet, wheel, rim, tyre, tire, roof, bumper, spoiler, rear wing, wing, fender, seat, steering wheel, dashboard, dash, grille, headlight, headlamp, head light, taillight, tail light, tail lamp, fog lamp, fog light, light bar, wing mirror, door mirror, side mirror, the mirror, left mirror, right mirror, mirrors, mirror cap, mirror housing, view mirror, tailgate, boot, trunk, engine, caliper, brake, badge, handle, console, centre console, center console, exhaust, diffuser, splitter, windscreen, windshield, window, sill, panel, gearbox, battery, suspension, axle, chassis, body, headrest, armrest, roof box, number plate, license plate, floor mat, the left mirror, the right mirror, center stack, centre stack, fascia, frame rail, tailpipe, fuel flap, pillar, bed, hitch, emblem, logo, cluster, trim strip",
  tree: "tree, hierarchy, scenegraph, scene graph, outline, outliner, structure, children, nesting",
  scene: "scene, project, file, vpb, model, data, dataset, document",
  metadata: "metadata, meta data, tag, part number, attribute, key value, plm, supplier",
  light:
    "light, lighting, lamp, spotlight, key light, fill light, rim light, illumination, intensity, brightness, bright, brighter, brighten, dim, dimmer, kelvin, temperature, warmer, cooler",
  environment:
    "environment, env, hdri, hdr, dome, backdrop, background, sky, skylight, studio, surroundings, ibl, exposure, sunset, night",
  note: "annotation, annotate, note, comment, callout, remark, feedback, sticky, post it, markup, pin, flag, label",
  section:
    "clipping, clip, section, cross section, cutaway, cut away, cut, slice, cutting plane, clipping plane, section plane",
  reference:
    "reference, ref, linked, link, external, source file, xref, smart reference, revision, outdated, depend on, dependency, outside files",
  photo:
    "sketch, reference image, reference photo, reference picture, reference shot, reference render, ref image, ref photo, ref pic, target image, target picture, key visual, mood board, moodboard, clay model, artwork, press shot, press photo, this image, this picture, silhouette, backplate, blueprint, illustration, the reference, concept art, photoshop, photograph, brochure, real car, real thing, approved image, jpg from, image i, picture i, designer s drawing, line drawing, scan of, tape drawing, benchmark, the picture in, the image in, styling sketch, this photo, the photo, a photo of the real, my photo, our photo, that photo, photo from, photo i, photo in, client s photo, client photo, studio photo, spy shot, paintover, paint over, heatmap, heat map, attached image, attached photo, attached picture, show photo, with the photo, against the photo",
  table:
    "table, spreadsheet, csv, xlsx, excel, rows, mapping, lookup table, pattern, rule, naming convention, by name, name pattern, bom, *, starting with, ending in, ending with, begins with, prefix, list of shots, shot list, by node name, by their name, by part name, finish list, material list, parts list, lookup",
  exchange: "fbx, obj, jt, step, stp, iges, catia, alias, wire, stl, usd, usdz, gltf, glb, osb, cad, rhino",
  checkpoint:
    "checkpoint, check point, restore point, save point, savepoint, safe point, safety net, known good, come back, fall back, fallback, backup, back up point, stash",
  snapshot: "snapshot, baseline, fingerprint",
  history:
    "history, log, journal, audit trail, changelog, change log, so far, edits, changes, modification, recent, you ve changed, you have changed, you changed, you ve done, you have done",
  flow: "flow, goal, job, task, workflow",
  recipe: "recipe, macro, reusable, reuse, replay, template, repeatable, playbook",
  connection:
    "connection, connect, connected, bridge, ping, alive, reachable, respond, responding, responsive, online, heartbeat, running, link",
  trouble:
    "diagnose, diagnosis, diagnostic, troubleshoot, debug, why, unreachable, refused, failing, fails, not working, timeout, timing out, permission, token, doctor",
  release: "version, release, build number, which build",
  path: "path, folder, directory, disk, filepath, stored",
  name: "name, filename, title, called, names",
  heavy: "heavy, heaviest, polygon, poly, triangle, tris, polycount",
  length: "mm, cm, millimetre, millimeter, centimetre, centimeter, metre, meter, inch",
  empty: "empty, blank, from scratch, start over, afresh, clean slate, wipe",
  copy: "copy, another name, new name, different name, save as, scene as, file as, project as, as new, duplicate file, v2, increment",
  imageFile: "png, jpg, jpeg, webp, tif, tiff",
};

/** What people and CAD data call the same part. A brief looks for nodes by all of a line's words. */
export const PART_SYNONYMS: string[][] = [
  "hood, bonnet",
  "decklid, boot, trunk, tailgate, liftgate",
  "headlamp, headlight, head light, head lamp",
  "taillamp, taillight, tail light, tail lamp, rear light",
  "windshield, windscreen, screen",
  "backlite, rear window, rear screen",
  "glass, glas, window, glazing",
  "bumper, fascia",
  "fender, front wing",
  "spoiler, rear wing",
  "dashboard, dash, instrument panel",
  "steering, strg",
  "wheel, whl, wheelbase",
  "outer, otr, skin",
  "inner, inr",
  "tyre, tire",
  "bolt, screw, fastener",
].map((line) => line.split(", "));

export const STOP_WORDS = new Set(
  `a an the to of it its in on at and or for me my our we i you your this that these those is are be was were with from by
  as so if can could would should will please pls do does did have has had s t m ll d ve re them they there here into then
  want need like let us some any also too very really just hey hi ok okay thanks thank kindly use when not no`.split(
    /\s+/,
  ),
);
