# What users say to the dialogue itself. These sentences never reach a core.

# Any sentence that holds one of these words stops the arms. The robot itself never says them.
stop: [stop]

# How a sentence may begin, with more to follow: "no, I meant hit the red bell slowly". The longest come first.
openings:
  correct: [no i meant, no i mean, i meant, i mean]
  show: [let me show you how to, let me show you]
  replay: [replay the lesson]
  learn_gesture: [learn my gesture for, learn a gesture for]
  imagine: [imagine that you, imagine you, imagine]
  delete: [forget the lesson]
  show_object: [this is]
  forget_object: [forget the object]
  practise: [practise, practice]

# Words that may stand around any of the sentences below.
courtesy: [please, thanks, nao, icub, robot, now]

intents:
  resume: [resume, carry on, continue]
  agree: ["yes", yeah, correct, that's right]
  disagree: ["no", wrong]
  cancel: [cancel, never mind, skip]
  again: [again, show me again]
  name_object: [what is this, what's this, what is that, what's that]
  list_objects: [what objects do you know, which objects do you know, list your objects]
  aim: [aim, aim at the goal, find the goal]
  keep_aiming: [keep aiming, keep aiming at the goal]
  locate_goal: [where is the goal]
  hide_goal: [hide the goal]
  show_goal: [show the goal]
  move_goal: [move the goal]
  praise: [good, very good, better, well done]
  practise_last: [practise that, practice that, practise it, practice it]
  practise_judged: [practise that with me, practice that with me, practise with me, practice with me]
  forget_practice: [forget your practice, forget the practice, forget what you practised, forget what you practiced]
  learn_gestures: [learn my gestures, learn my stick]
  follow_gestures: [follow my gestures]
  forget_gestures: [forget my gestures]
  jog_left: [jog your left hand, give me your left hand]
  jog_right: [jog your right hand, give me your right hand]
  forget: [forget that, forget it, undo that]
  recall: [what did you just do, what did you do, what was that]
  list: [what have you learned, list your lessons]
  describe: [what do you see, describe the scene, describe the table]
  whose_left: [whose left, whose left do you mean, whose right do you mean]
  robots_left: [use your left, use your right]
  users_left: [use my left, use my right]
  test_actions: [test actions, follow my commands, end the lesson, that is all, that's all]
  teach_actions: [teach actions, learn actions, let me teach you actions]
  test_scenes: [test scenes, describe scenes]
  teach_scenes: [teach scenes, learn scenes, let me teach you scenes]
