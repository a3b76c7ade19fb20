# Each service is run by itself: `docker compose -f docker/compose.yaml run --rm simulator`.
name: linkbot

x-linkbot: &linkbot
  image: linkbot
  build: {context: .., dockerfile: docker/Dockerfile, target: linkbot}
  init: true
  stdin_open: true
  tty: true
  shm_size: 256m
  # Time for a real robot to park its arms.
  stop_signal: SIGINT
  stop_grace_period: 15s
  volumes: ["profiles:/data"]

services:
  # With no network, a simulation cannot reach a robot. BACKEND=gazebo uses Gazebo Harmonic.
  simulator:
    <<: *linkbot
    profiles: [simulator]
    network_mode: none
    command:
      - ros2
      - launch
      - linkbot
      - ${ROBOT:-nao}_instruct.launch.py
      - backend:=${BACKEND:-mujoco}
      - microphone:=off

  # On the host's network, since NAOqi's audio and YARP's ports both connect back to this computer.
  robot:
    <<: *linkbot
    profiles: [robot]
    network_mode: host
    devices: ["/dev/snd:/dev/snd"]
    environment: [LINKBOT_PASSWORD]
    command: [linkbot, run, "--robot=${ROBOT:-nao}", "--backend=${BACKEND:-qi}", "--address=${ADDRESS:-}"]

  tests:
    image: linkbot-tests
    build: {context: .., dockerfile: docker/Dockerfile, target: tests}
    profiles: [tests]
    init: true
    shm_size: 256m
    network_mode: none

volumes:
  profiles:
