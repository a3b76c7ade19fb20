// What must not wait for the UI library: stop, the pictures and the microphone. See lines.py.
(() => {
  const REFUSED = 4000;
  const OLDEST_AUDIO = 2000; // milliseconds
  const connect = (path) => new WebSocket(location.origin.replace(/^http/, "ws") + path);
  const write = (selector, text) => document.querySelector(selector)?.replaceChildren(text);

  async function stop() {
    const arrived = await fetch("/stop", { method: "POST", priority: "high", signal: AbortSignal.timeout(2000) })
      .then((reply) => reply.ok, () => false);
    write(".alarm", arrived ? "" : "The stop did not reach the robot.");
  }

  // On the way down, and before any dialog or menu can take the event. A click without a pointer is a key's.
  addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
  addEventListener("pointerdown", (event) => event.target.closest(".stop") && stop(), true);
  addEventListener("click", (event) => {
    if (event.target.closest(".stop") && !event.detail) stop();
    if (event.target.closest(".microphone")) (hangUp ?? listen)();
  }, true);

  function showPictures(frame) {
    const image = Object.assign(new Image(), { alt: "", draggable: false });
    const rings = document.createElement("div");
    frame.replaceChildren(image, rings);
    const line = connect(`/pictures/${frame.dataset.picture}`);
    // A hidden or frozen tab gets no animation frames, and so asks for nothing.
    const ask = () => requestAnimationFrame(() => line.readyState === WebSocket.OPEN && line.send(""));
    line.onopen = ask;
    line.onmessage = ({ data }) => {
      delete frame.dataset.fault;
      if (data instanceof Blob) {
        URL.revokeObjectURL(image.src);
        image.src = URL.createObjectURL(data);
        return;
      }
      const marks = JSON.parse(data);
      if (marks) rings.replaceChildren(...marks.map(ring));
      ask();
    };
    line.onclose = ({ code, reason }) => {
      frame.dataset.fault = code === REFUSED ? reason : "No connection to the robot.";
      setTimeout(showPictures, 2000, frame);
    };
  }

  function ring({ label, x, y, radius, hand }) {
    const element = document.createElement("div");
    element.className = "ring";
    element.style.cssText = `left: ${100 * x}%; top: ${100 * y}%; width: ${200 * radius}%`;
    if (hand) element.dataset.hand = hand;
    element.appendChild(document.createElement("span")).textContent = label;
    return element;
  }

  function dragHands(frame) {
    frame.onpointerdown = (press) => {
      const hand = press.target.closest(".ring")?.dataset.hand;
      if (!hand) return;
      frame.setPointerCapture(press.pointerId);
      frame.onpointermove = ({ clientX, clientY }) => {
        const { left, top, width, height } = frame.getBoundingClientRect();
        emitEvent("drag", { hand, x: (clientX - left) / width, y: (clientY - top) / height });
      };
    };
    frame.onlostpointercapture = () => (frame.onpointermove = null);
  }

  let hangUp = null; // while the microphone is on

  async function listen() {
    if (!navigator.mediaDevices) {
      return write(".microphone-state", "Browsers give the microphone only to localhost: use an SSH tunnel.");
    }
    const context = new AudioContext();
    let stream, line;
    const end = (hangUp = (reason = "") => {
      stream?.getTracks().forEach((track) => track.stop());
      if (hangUp !== end) return;
      hangUp = null;
      context.close();
      line?.close();
      document.body.classList.remove("listening");
      write(".microphone-state", reason);
    });
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, noiseSuppression: false } });
      await context.audioWorklet.addModule("/static/capture.js");
    } catch (error) {
      return end(`The microphone cannot be used (${error.message}). Allow it beside the address bar.`);
    }
    if (hangUp !== end) return end();
    line = connect(`/microphone?rate=${context.sampleRate}`);
    line.onclose = ({ code, reason }) => end(code === REFUSED ? reason : "The microphone lost its connection.");
    line.onopen = () => {
      const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
      capture.port.onmessage = ({ data: { block, time } }) => {
        // Old speech must not move the robot, nor a sentence with a gap in it.
        const behind = Date.now() - time + (500 * line.bufferedAmount) / context.sampleRate;
        if (behind > OLDEST_AUDIO) end("The page fell behind, so the microphone was turned off.");
        if (hangUp === end) line.send(block);
      };
      context.createMediaStreamSource(stream).connect(capture);
      document.body.classList.add("listening");
      write(".microphone-state", "Listening. Press the microphone again to turn it off.");
    };
  }

  const waiting = setInterval(() => {
    for (const frame of document.querySelectorAll("[data-picture]")) {
      clearInterval(waiting);
      showPictures(frame);
      dragHands(frame);
    }
  }, 50);
})();
