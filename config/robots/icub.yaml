# iCub 2.5 from the waist up, in its root frame turned to face forward: x forward, y left, z up; metres and radians.
# Joint names, axes and offsets are measured from the model iCubGazeboV2_5 of icub-models
# (Istituto Italiano di Tecnologia, CC BY-SA 4.0, https://github.com/robotology/icub-models).
# Each range is the narrower of that model's and the robot iCubGenova11's. Efforts, hands and shapes are our own.
name: icub
scene: table
floor: -0.62

joints:
  - {name: torso_pitch, follows: base, offset: [0, 0, 0], axis: [0, 1, 0], range: [-0.349, 1.2217], speed: 1.745, effort: 60, rest: 0, servo: &torso {stiffness: 900, damping: 45, inertia: 0.1}}
  - {name: torso_roll, follows: torso_pitch, offset: [0, 0, 0.032], axis: [-1, 0, 0], range: [-0.5235, 0.5235], speed: 1.745, effort: 60, rest: 0, servo: *torso}
  - {name: torso_yaw, follows: torso_roll, offset: [0.005497, 0, 0.05], axis: [0, 0, -1], range: [-0.8726, 0.8726], speed: 1.745, effort: 60, rest: 0, servo: *torso}
  - {name: neck_pitch, follows: torso_yaw, offset: [0.005312, 0, 0.172797], axis: [0, -1, 0], range: [-0.5235, 0.2967], speed: 1.745, effort: 20, rest: -0.45}
  - {name: neck_roll, follows: neck_pitch, offset: [0, 0, 0.0095], axis: [1, 0, 0], range: [-0.349, 0.349], speed: 1.745, effort: 20, rest: 0}
  - {name: neck_yaw, follows: neck_roll, offset: [0, 0, 0], axis: [0, 0, 1], range: [-0.7853, 0.7853], speed: 1.745, effort: 20, rest: 0}
  - {name: l_shoulder_pitch, follows: torso_yaw, offset: [0.005123, 0.109391, 0.0928], axis: [0.258819, 0.965926, 0], range: [-1.658, 0.1396], speed: 1.745, effort: 40, rest: -0.05}
  - {name: l_shoulder_roll, follows: l_shoulder_pitch, offset: [0, 0, 0], axis: [0.965926, -0.258819, 0], range: [0, 2.7925], speed: 1.745, effort: 40, rest: 0.68}
  - {name: l_shoulder_yaw, follows: l_shoulder_roll, offset: [0, 0, 0], axis: [0, 0, -1], range: [-0.5585, 1.3962], speed: 1.745, effort: 20, rest: -0.3}
  - {name: l_elbow, follows: l_shoulder_yaw, offset: [0.015, 0, -0.15906], axis: [0, -1, 0], range: [0.2618, 1.85], speed: 1.745, effort: 20, rest: 1.4}
  - {name: l_wrist_prosup, follows: l_elbow, offset: [-0.015, 0, 0], axis: [0, 0, -1], range: [-1.0471, 1.0471], speed: 1.745, effort: 4, rest: 0.8, servo: &wrist {stiffness: 60, damping: 3, inertia: 0.02}}
  - {name: l_wrist_pitch, follows: l_wrist_prosup, offset: [0, 0, -0.1423], axis: [-1, 0, 0], range: [-1.2217, 0.4363], speed: 1.745, effort: 4, rest: 0, servo: *wrist}
  - {name: l_wrist_yaw, follows: l_wrist_pitch, offset: [0, 0, 0], axis: [0, 1, 0], range: [-0.2617, 0.4363], speed: 1.745, effort: 4, rest: 0, servo: *wrist}
  - {name: l_thumb, follows: l_wrist_yaw, offset: [0.017, -0.01946, -0.024522], axis: [1, 0, 0], range: [-0.7853, 0.4363], speed: 1.745, effort: 0.6, rest: -0.42, servo: &thumb {stiffness: 2.2, damping: 0.08, inertia: 0.002}}
  - {name: l_index, follows: l_wrist_yaw, offset: [0, 0.000337, -0.085906], axis: [-1, 0, 0], range: [-1.3089, 0.7853], speed: 1.745, effort: 0.3, rest: -0.42, servo: &finger {stiffness: 1, damping: 0.04, inertia: 0.001}}
  - {name: l_fingers, follows: l_wrist_yaw, offset: [0, 0.000337, -0.085906], axis: [-1, 0, 0], range: [-1.3089, 0.7853], speed: 1.745, effort: 0.3, rest: -0.42, servo: *finger}
  - {name: r_shoulder_pitch, follows: torso_yaw, offset: [0.005123, -0.109391, 0.0928], axis: [-0.258819, 0.965926, 0], range: [-1.658, 0.1396], speed: 1.745, effort: 40, rest: -0.05}
  - {name: r_shoulder_roll, follows: r_shoulder_pitch, offset: [0, 0, 0], axis: [-0.965926, -0.258819, 0], range: [0, 2.7925], speed: 1.745, effort: 40, rest: 0.68}
  - {name: r_shoulder_yaw, follows: r_shoulder_roll, offset: [0, 0, 0], axis: [0, 0, 1], range: [-0.5585, 1.3962], speed: 1.745, effort: 20, rest: -0.3}
  - {name: r_elbow, follows: r_shoulder_yaw, offset: [0.015, 0, -0.15906], axis: [0, -1, 0], range: [0.2618, 1.85], speed: 1.745, effort: 20, rest: 1.4}
  - {name: r_wrist_prosup, follows: r_elbow, offset: [-0.015, 0, 0], axis: [0, 0, 1], range: [-1.0471, 1.0471], speed: 1.745, effort: 4, rest: 0.8, servo: *wrist}
  - {name: r_wrist_pitch, follows: r_wrist_prosup, offset: [0, 0, -0.1423], axis: [1, 0, 0], range: [-1.2217, 0.4363], speed: 1.745, effort: 4, rest: 0, servo: *wrist}
  - {name: r_wrist_yaw, follows: r_wrist_pitch, offset: [0, 0, 0], axis: [0, 1, 0], range: [-0.2617, 0.4363], speed: 1.745, effort: 4, rest: 0, servo: *wrist}
  - {name: r_thumb, follows: r_wrist_yaw, offset: [0.017, 0.01946, -0.024522], axis: [-1, 0, 0], range: [-0.7853, 0.4363], speed: 1.745, effort: 0.6, rest: -0.42, servo: *thumb}
  - {name: r_index, follows: r_wrist_yaw, offset: [0, -0.000337, -0.085906], axis: [1, 0, 0], range: [-1.3089, 0.7853], speed: 1.745, effort: 0.3, rest: -0.42, servo: *finger}
  - {name: r_fingers, follows: r_wrist_yaw, offset: [0, -0.000337, -0.085906], axis: [1, 0, 0], range: [-1.3089, 0.7853], speed: 1.745, effort: 0.3, rest: -0.42, servo: *finger}

# Limits on combinations of angles, as the iKin library of icub-main states them for an arm.
couplings:
  - {name: left shoulder's tendons, weights: {l_shoulder_pitch: 1.71, l_shoulder_roll: -1.71}, low: -6.0563}
  - {name: left shoulder's tendons, weights: {l_shoulder_pitch: 1.71, l_shoulder_roll: -1.71, l_shoulder_yaw: -1.71}, low: -6.3979, high: 1.9621}
  - {name: left shoulder's tendons, weights: {l_shoulder_roll: 1, l_shoulder_yaw: 1}, low: -1.1624, high: 3.7228}
  - {name: left upper arm, weights: {l_shoulder_roll: 1, l_shoulder_yaw: 0.04274}, low: 0.4611}
  - {name: left upper arm, weights: {l_shoulder_roll: 1}, high: 1.7453}
  - {name: left forearm, weights: {l_elbow: 2.5, l_wrist_prosup: 1}, high: 5.2796}
  - {name: left forearm, weights: {l_elbow: 2.5, l_wrist_prosup: -1}, high: 5.2796}
  - {name: right shoulder's tendons, weights: {r_shoulder_pitch: 1.71, r_shoulder_roll: -1.71}, low: -6.0563}
  - {name: right shoulder's tendons, weights: {r_shoulder_pitch: 1.71, r_shoulder_roll: -1.71, r_shoulder_yaw: -1.71}, low: -6.3979, high: 1.9621}
  - {name: right shoulder's tendons, weights: {r_shoulder_roll: 1, r_shoulder_yaw: 1}, low: -1.1624, high: 3.7228}
  - {name: right upper arm, weights: {r_shoulder_roll: 1, r_shoulder_yaw: 0.04274}, low: 0.4611}
  - {name: right upper arm, weights: {r_shoulder_roll: 1}, high: 1.7453}
  - {name: right forearm, weights: {r_elbow: 2.5, r_wrist_prosup: 1}, high: 5.2796}
  - {name: right forearm, weights: {r_elbow: 2.5, r_wrist_prosup: -1}, high: 5.2796}

# The real hand has nine motors. Ours has three: the thumb, the index finger, and the other fingers together.
arms:
  left:
    joints: [l_shoulder_pitch, l_shoulder_roll, l_shoulder_yaw, l_elbow, l_wrist_prosup, l_wrist_pitch, l_wrist_yaw]
    hand: [0.026, 0.0036, -0.1398]
    pointing: [0, 0.0599, -0.9982]
    ready: [-0.7, 0.8, 0.4, 1.1, 0.8, -0.1, 0]
    gripper:
      joints: [l_thumb, l_index, l_fingers]
      down: [0, -0.9063, -0.4226]
      forward: [0, 0.4226, -0.9063]
      centre: [0.017, -0.0617, -0.0806]
      pusher: [0.017, -0.0329, -0.1317]
      fingertip: [0.026, -0.0487, -0.1085]
      squeeze: 0.12
      point: [0.1, -1.2, 0.65]
      touch: [-0.6, 0, -0.9]
  right:
    joints: [r_shoulder_pitch, r_shoulder_roll, r_shoulder_yaw, r_elbow, r_wrist_prosup, r_wrist_pitch, r_wrist_yaw]
    hand: [0.026, -0.0036, -0.1398]
    pointing: [0, -0.0599, -0.9982]
    ready: [-0.7, 0.8, 0.4, 1.1, 0.8, -0.1, 0]
    gripper:
      joints: [r_thumb, r_index, r_fingers]
      down: [0, 0.9063, -0.4226]
      forward: [0, -0.4226, -0.9063]
      centre: [0.017, 0.0617, -0.0806]
      pusher: [0.017, 0.0329, -0.1317]
      fingertip: [0.026, 0.0487, -0.1085]
      squeeze: 0.12
      point: [0.1, -1.2, 0.65]
      touch: [-0.6, 0, -0.9]

reaching: {tip_radius: 0.007, press: 0.001, pointing_gap: 0.085, hover: 0.025, torso: [torso_pitch, torso_yaw], gaze: neck_yaw}

# The left eye, held at its lowest tilt of 30 degrees. Its position and view are estimates: calibrate a real one.
camera: {link: neck_yaw, offset: [0.076, 0.034, 0.0825], pitch: 0.5236, horizontal_view: 1.31, size: [640, 480]}

# What the guard allows.
limits: {speed: 1.5, clearance: 0.005, tracking: 0.25}

# The simulator's position servos, unless a joint has its own.
servo: {stiffness: 300, damping: 15, inertia: 0.05}

# The solid parts that must not meet. Every part also keeps clear of the table.
apart:
  left_forearm: [body, head, right_upper_arm, right_forearm, right_hand]
  right_forearm: [body, head, left_upper_arm, left_hand]
  left_hand: [body, head, right_upper_arm, right_hand]
  right_hand: [body, head, left_upper_arm]
  head: [left_upper_arm, right_upper_arm]

colours:
  shell: [0.95, 0.95, 0.95]
  cover: [0.75, 0.1, 0.12]
  metal: [0.62, 0.64, 0.67]
  dark: [0.1, 0.1, 0.12]
  pupil: [0.02, 0.02, 0.03]
  light: [1.0, 0.35, 0.4]

# A shape with a `part` is solid; the others are only drawn. `mirror` repeats a shape on the right.
shapes:
  # Hips and legs
  - {link: base, type: ellipsoid, size: [0.066, 0.092, 0.07], at: [-0.005, 0, -0.065], colour: shell}
  - {link: base, type: cylinder, size: [0.042], at: [-0.006, 0.03, -0.12], to: [-0.006, 0.118, -0.12], colour: dark, mirror: base}
  - {link: base, type: ellipsoid, size: [0.058, 0.054, 0.125], at: [-0.002, 0.07, -0.23], colour: cover, mirror: base}
  - {link: base, type: cylinder, size: [0.036], at: [-0.007, 0.03, -0.354], to: [-0.007, 0.11, -0.354], colour: metal, mirror: base}
  - {link: base, type: ellipsoid, size: [0.05, 0.046, 0.115], at: [-0.008, 0.07, -0.46], colour: cover, mirror: base}
  - {link: base, type: sphere, size: [0.034], at: [-0.007, 0.07, -0.56], colour: metal, mirror: base}
  - {link: base, type: ellipsoid, size: [0.09, 0.042, 0.028], at: [0.025, 0.07, -0.6], colour: shell, mirror: base}
  # Trunk
  - {link: torso_roll, type: capsule, size: [0.056], at: [0, 0, -0.035], to: [0, 0, 0.03], colour: dark, part: body}
  - {link: torso_yaw, type: ellipsoid, size: [0.074, 0.086, 0.088], at: [0, 0, 0.062], colour: shell, part: body}
  - {link: torso_yaw, type: ellipsoid, size: [0.066, 0.094, 0.05], at: [0, 0, 0.098], colour: shell}
  - {link: torso_yaw, type: ellipsoid, size: [0.05, 0.045, 0.075], at: [0.004, 0.046, 0.045], colour: cover, mirror: torso_yaw}
  - {link: torso_yaw, type: cylinder, size: [0.016], at: [0.06, 0, 0.085], to: [0.0735, 0, 0.088], colour: cover}
  - {link: torso_yaw, type: cylinder, size: [0.01], at: [0.06, 0, 0.085], to: [0.0745, 0, 0.0882], colour: shell}
  - {link: torso_yaw, type: cylinder, size: [0.024], at: [0.004, 0, 0.13], to: [0.005, 0, 0.18], colour: metal}
  - {link: torso_yaw, type: cylinder, size: [0.032], at: [0.004, 0, 0.13], to: [0.004, 0, 0.155], colour: dark}
  # Head
  - {link: neck_yaw, type: ellipsoid, size: [0.076, 0.078, 0.078], at: [-0.004, 0, 0.098], colour: shell, part: head}
  - {link: neck_yaw, type: ellipsoid, size: [0.061, 0.064, 0.056], at: [0.01, 0, 0.056], colour: shell}
  - {link: neck_yaw, type: cylinder, size: [0.02], at: [-0.006, 0.06, 0.08], to: [-0.006, 0.083, 0.08], colour: shell, mirror: neck_yaw}
  - {link: neck_yaw, type: cylinder, size: [0.012], at: [-0.006, 0.06, 0.08], to: [-0.006, 0.084, 0.08], colour: metal, mirror: neck_yaw}
  - {link: neck_yaw, type: sphere, size: [0.0225], at: [0.0475, 0.0315, 0.0835], colour: dark, mirror: neck_yaw}
  - {link: neck_yaw, type: sphere, size: [0.0205], at: [0.0512, 0.0327, 0.083], colour: shell, mirror: neck_yaw}
  - {link: neck_yaw, type: sphere, size: [0.012], at: [0.0618, 0.034, 0.0825], colour: pupil, mirror: neck_yaw}
  - {link: neck_yaw, type: ellipsoid, size: [0.007, 0.009, 0.007], at: [0.0685, 0, 0.063], colour: shell}
  - {link: neck_yaw, type: capsule, size: [0.0028], at: [0.0676, 0.018, 0.117], to: [0.0606, 0.034, 0.121], colour: light, mirror: neck_yaw}
  - {link: neck_yaw, type: capsule, size: [0.0028], at: [0.0606, 0.034, 0.121], to: [0.0528, 0.049, 0.115], colour: light, mirror: neck_yaw}
  - {link: neck_yaw, type: capsule, size: [0.0028], at: [0.0656, 0, 0.033], to: [0.0649, 0.013, 0.0345], colour: light, mirror: neck_yaw}
  - {link: neck_yaw, type: capsule, size: [0.0028], at: [0.0649, 0.013, 0.0345], to: [0.0637, 0.025, 0.041], colour: light, mirror: neck_yaw}
  # Arms
  - {link: l_shoulder_roll, type: sphere, size: [0.041], at: [0, 0.003, 0], colour: cover, mirror: r_shoulder_roll}
  - {link: l_shoulder_yaw, type: capsule, size: [0.033], at: [0, 0, -0.03], to: [0.004, 0, -0.12], colour: metal, part: left_upper_arm, mirror: r_shoulder_yaw}
  - {link: l_shoulder_yaw, type: ellipsoid, size: [0.039, 0.038, 0.062], at: [0.002, 0, -0.085], colour: cover, mirror: r_shoulder_yaw}
  - {link: l_elbow, type: cylinder, size: [0.025], at: [0, -0.031, 0], to: [0, 0.031, 0], colour: dark, mirror: r_elbow}
  - {link: l_wrist_prosup, type: capsule, size: [0.03], at: [0, 0, -0.01], to: [0, 0, -0.095], colour: shell, part: left_forearm, mirror: r_wrist_prosup}
  - {link: l_wrist_prosup, type: ellipsoid, size: [0.036, 0.034, 0.058], at: [0, 0, -0.058], colour: cover, mirror: r_wrist_prosup}
  - {link: l_wrist_pitch, type: sphere, size: [0.02], at: [0, 0, 0], colour: metal, part: left_forearm, mirror: r_wrist_pitch}
  # Hands
  - {link: l_wrist_yaw, type: box, size: [0.033, 0.01, 0.036], at: [0, 0, -0.048], colour: dark, part: left_hand, mirror: r_wrist_yaw}
  - {link: l_wrist_yaw, type: ellipsoid, size: [0.038, 0.015, 0.046], at: [0, 0.007, -0.046], colour: shell, mirror: r_wrist_yaw}
  - {link: l_thumb, type: capsule, size: [0.0085], at: [0.006, 0, 0], to: [0.006, -0.0324, -0.0063], colour: metal, part: left_hand, mirror: r_thumb}
  - {link: l_thumb, type: capsule, size: [0.007], at: [0.006, -0.0324, -0.0063], to: [0, -0.0558, -0.0271], colour: dark, part: left_hand, mirror: r_thumb}
  - {link: l_index, type: capsule, size: [0.0075], at: [0.026, 0, 0], to: [0.026, -0.0211, -0.0187], colour: metal, part: left_hand, mirror: r_index}
  - {link: l_index, type: capsule, size: [0.007], at: [0.026, -0.0211, -0.0187], to: [0.026, -0.0491, -0.0225], colour: dark, part: left_hand, mirror: r_index}
  - {link: l_fingers, type: capsule, size: [0.0075], at: [0.008, 0, 0], to: [0.008, -0.0211, -0.0187], colour: metal, part: left_hand, mirror: r_fingers}
  - {link: l_fingers, type: capsule, size: [0.007], at: [0.008, -0.0211, -0.0187], to: [0.008, -0.0491, -0.0225], colour: dark, part: left_hand, mirror: r_fingers}
  - {link: l_fingers, type: capsule, size: [0.0075], at: [-0.009, 0, 0], to: [-0.009, -0.02, -0.0177], colour: metal, part: left_hand, mirror: r_fingers}
  - {link: l_fingers, type: capsule, size: [0.007], at: [-0.009, -0.02, -0.0177], to: [-0.009, -0.0466, -0.0214], colour: dark, part: left_hand, mirror: r_fingers}
  - {link: l_fingers, type: capsule, size: [0.0075], at: [-0.025, 0, 0], to: [-0.025, -0.0169, -0.0149], colour: metal, part: left_hand, mirror: r_fingers}
  - {link: l_fingers, type: capsule, size: [0.007], at: [-0.025, -0.0169, -0.0149], to: [-0.025, -0.0393, -0.018], colour: dark, part: left_hand, mirror: r_fingers}
