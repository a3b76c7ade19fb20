// Runs on the browser's audio thread, and hands over 16-bit blocks with the time of each.
const BLOCK_SECONDS = 0.04;

registerProcessor("capture", class extends AudioWorkletProcessor {
  block = new Int16Array(Math.round(sampleRate * BLOCK_SECONDS));
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.block[this.filled++] = 32767 * Math.max(-1, Math.min(1, sample));
      if (this.filled === this.block.length) {
        this.port.postMessage({ block: this.block, time: Date.now() });
        this.filled = 0;
      }
    }
    return true;
  }
});
