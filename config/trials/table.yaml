# What the simulated user of `linkbot trial` says to the iCub. All of it is model-written, and no model is trained on it.

# The first of each list is the plain form, which the user falls back on. {thing} is one of `things`.
actions:
  point:
    - point to {thing}
    - would you kindly point towards {thing}
    - i'd like you to indicate {thing} please
    - just show me {thing}
    - point out {thing}
    - aim your finger at {thing}
  touch:
    - touch {thing}
    - go ahead and give {thing} a tap
    - could you just pat {thing} gently
    - i need you to poke {thing}
    - lay a finger on {thing}
    - try touching {thing} please
  push:
    - push {thing}
    - give {thing} a nudge
    - can you carefully shove {thing} for me
    - push {thing} away
    - i want you to nudge {thing}
  grasp:
    - grasp {thing}
    - would you pick {thing} up please
    - take hold of {thing}
    - i'd like you to lift up {thing}
    - fetch {thing}
  put:
    - put {thing} {place}
    - could you set {thing} down {place} please
    - i want you to place {thing} {place}
    - pick up {thing} and put it {place}
    - "{thing} goes {place}"
    - stick {thing} {place}
    - just drop {thing} {place} thanks
pairs:
  - "{first} then {second}"
  - first {first} and after that {second}
  - before you {second} {first}
  - "{second} but first {first}"
  - "{first} and when you are done {second}"
  - "{second} after you {first}"
things:
  coloured: ["the {name} block", "the {name} one", "that {name} thing", "the {name} cube"]
  marked: ["the {name}", "that {name}", "this {name}"]
details:
  left: [on the left, on your left side, over on the left]
  middle: [in the middle, in the centre, in the middle of the table]
  right: [on the right, on your right hand side, over on the right]

# The words by which the user knows an action in the robot's questions.
verbs:
  point: [point, indicate, show]
  touch: [touch, tap, pat, poke]
  push: [push, shove, nudge, slide]
  grasp: [grasp, grab, grip, take, pick, lift, hold]
  put: [put, place, set, move, drop, bring]

negations:
  - don't {command}
  - do not {command}
  - never {command}
  - please don't {command}
  - you must not {command}
  - "{command} later not now"
  - no need to {command}
  - i don't want you to {command}
chatter:
  - what time is it
  - the violin is a lovely instrument
  - did you push the drum
  - my sister plays the guitar
  - i have touched the red one
  - that was well done
  - what is the point
  - turn left at the green light
  - hello robot
  - thank you very much
  - i like the guitar
  - pose la guitare au milieu
# Shuffled into sentences without a verb.
salad: [the, red, guitar, violin, drum, blue, one, left, right, middle, please, "on", to, and, then, it, banana]
