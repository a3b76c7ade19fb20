# What the simulated user of `linkbot trial` says to NAO. All of it is model-written, and no model is trained on it.

# The first of each list is the plain form, which the user falls back on. {thing} is one of `things`.
actions:
  hit:
    - hit {thing} {speed}
    - could you please ring {thing} {speed}
    - okay now strike {thing} {speed} thanks
    - "{speed} tap {thing} for me"
    - robot just press {thing} {speed}
    - would you {speed} ring {thing}
    - give {thing} a ring {speed}
    - sound {thing} {speed}
    - i want you to hit {thing} {speed}
    - bang on {thing} {speed}
  point:
    - point at {thing} {speed}
    - hey robot point towards {thing} {speed} please
    - can you point {speed} to {thing}
    - "{speed} point toward {thing} thank you"
    - and now just point to {thing} {speed}
    - will you please point at {thing} {speed} for me
    - show me {thing} {speed}
    - indicate {thing} {speed}
    - point out {thing} {speed}
things:
  coloured: ["the {name} bell", "the {name} one", "that {name} bell"]
  placed: ["the {place} bell", "the bell on your {place}", "the one on the {place} side"]
  twin: ["the {name} bell on the {place}", "the {place} {name} one"]
details:
  fast: [fast, quickly, really quick, rapidly]
  slowly: [slowly, gently, very slowly]

# The words by which the user knows an action in the robot's questions.
verbs: {hit: [hit], point: [point]}

negations:
  - don't {command}
  - do not {command}
  - never {command}
  - please don't {command}
  - you must not {command}
  - "{command} later not now"
  - no need to {command}
  - nao you can't {command}
chatter:
  - what time is it
  - the red bell is very nice
  - did you hit the green bell fast
  - my sister can ring a bell quickly
  - i hit the blue bell slowly
  - that was really fast
  - what is the point
  - turn left at the green light
  - hello robot
  - thank you very much
  - the press is on the right side
  - frappe la cloche rouge
# Shuffled into sentences without a verb.
salad: [the, red, green, blue, bell, one, left, right, fast, slowly, please, "on", to, you, for, very, banana]
