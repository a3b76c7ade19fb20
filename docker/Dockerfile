# linkbot on ROS 2 Jazzy, with Gazebo Harmonic and YARP. Build from the repository's root: see docker/README.md.
FROM ros:jazzy-ros-base AS linkbot
SHELL ["/bin/bash", "-o", "pipefail", "-c"]

# The base image may be older than the vendor packages, which must match the rest of ROS.
RUN apt-get update \
    && apt-get upgrade -y \
    && apt-get install -y --no-install-recommends \
        espeak-ng iproute2 libegl1 libgl1-mesa-dri libportaudio2 python3-protobuf python3-venv \
        ros-jazzy-gz-sim-vendor ros-jazzy-gz-tools-vendor \
    && rm -rf /var/lib/apt/lists/*

# Ubuntu has no YARP. Its environment comes last on PATH, so that its Python hides nothing.
COPY --from=mambaorg/micromamba:2.0.5 /bin/micromamba /usr/local/bin/micromamba
RUN micromamba create --yes --prefix /opt/yarp --override-channels --channel conda-forge \
        python=3.14 yarp-python=3.12 \
    && micromamba clean --all --force-pkgs-dirs --yes
ENV PATH=$PATH:/opt/yarp/bin

# The dependencies alone, so that a change to the code does not install them again.
WORKDIR /ws/src/linkbot
COPY pyproject.toml constraints.txt ./
RUN python3 -m venv /ws/.venv \
    && /ws/.venv/bin/pip install --no-cache-dir uv \
    && /ws/.venv/bin/uv pip install --no-cache --python /ws/.venv \
        --constraint constraints.txt --requirement pyproject.toml --extra nao

COPY --chown=ubuntu . .
WORKDIR /ws
RUN source /opt/ros/jazzy/setup.bash && colcon build

# Made here, so that the volume on it belongs to the user.
RUN usermod --append --groups audio,video ubuntu && install -d -o ubuntu /data /cache
ENV XDG_DATA_HOME=/data XDG_CACHE_HOME=/cache
USER ubuntu
WORKDIR /data
RUN /ws/src/linkbot/docker/entrypoint linkbot fetch
ENTRYPOINT ["/ws/src/linkbot/docker/entrypoint"]
CMD ["ros2", "launch", "linkbot", "nao_instruct.launch.py"]


FROM linkbot AS tests
USER root
WORKDIR /ws/src/linkbot
# The CPU build of torch, which only tests use.
RUN /ws/.venv/bin/uv pip install --no-cache --python /ws/.venv \
        --constraint constraints.txt --requirement pyproject.toml --extra dev \
    && /ws/.venv/bin/pip install --no-cache-dir --constraint constraints.txt \
        --index-url https://download.pytorch.org/whl/cpu torch \
    && chown ubuntu .
USER ubuntu
# ROS's own pytest plugins are written for an older pytest.
ENV PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
CMD ["python3", "-m", "pytest", "--ignore", "tests/contract"]
