# Which household frames the robot carries out with its own skills. All others are only published.
# A frame must match in full: a role or a word that is not written here means that nothing moves.

# Regular expressions for the phrases. NAME is an object that the robot has a name for, or a place on its table.
thing: "(?:the |a |an |my )?NAME(?: one| block| bell)?"
place: "(?:the )?NAME"
same_thing: it  # the object of the frame before
addressee: [Agent, you]  # "can you take the drum"

skills:
  - {do: grasp, frame: Taking, roles: {Theme: THING}}
  - {do: grasp, frame: Manipulation, roles: {Entity: THING}}
  - {do: put, frame: Placing, roles: {Theme: THING, Goal: "(?:on|in|to|at) PLACE"}}
  - {do: put, frame: Releasing, roles: {Theme: THING, Goal: "(?:on|in|at) PLACE"}}
  # Not "on": "take the drum on the left" may only say where the drum is.
  - {do: put, frame: Bringing, roles: {Theme: THING, Goal: to PLACE}}
  - {do: push, frame: Pushing, roles: {Theme: THING}}
  - {do: push, frame: Pushing, roles: {Theme: THING, Goal: to PLACE}}
  - {do: point, frame: Pointing, roles: {Target: "(?:at|to) THING"}}
  - {do: touch, frame: Touching, roles: {Target: THING}}
