// An audio worklet that turns the microphone into frames of 16 kHz µ-law, a byte a sample.

const scope = /** @type {{sampleRate: number, AudioWorkletProcessor: new () => {port: MessagePort}, registerProcessor: (name: string, kind: unknown) => void}} */ (
  /** @type {unknown} */ (globalThis));
const [targetRate, frameLength] = [16_000, 1280];

scope.registerProcessor('microphone', class extends scope.AudioWorkletProcessor {
  frame = new Int8Array(frameLength);
  filled = 0;
  // Each output sample is the mean of the input samples that it replaces.
  sum = 0;
  summed = 0;
  phase = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0][0] ?? []) {
      [this.sum, this.summed] = [this.sum + sample, this.summed + 1];
      this.phase += targetRate;
      if (this.phase < scope.sampleRate) continue;
      const level = Math.max(-1, Math.min(1, this.sum / this.summed));
      [this.sum, this.summed] = [0, 0];
      for (; this.phase >= scope.sampleRate; this.phase -= scope.sampleRate) {
        this.frame[this.filled++] = Math.round((127 * Math.sign(level) * Math.log1p(255 * Math.abs(level))) / Math.log(256));
        if (this.filled === frameLength) {
          this.port.postMessage(new Uint8Array(this.frame.slice().buffer));
          this.filled = 0;
        }
      }
    }
    return true;
  }
});
