// The comical sounds, made of oscillators: a buzz for the throat, and filters for the mouth.

/**
 * @typedef {object} Note
 * @property {number} at seconds from the start
 * @property {number} length
 * @property {number[]} pitch in Hz, spread evenly over its length
 * @property {number[][]} [mouth] resonances in Hz, each spread likewise
 * @property {OscillatorType | 'hiss'} [wave]
 * @property {[rate: number, depth: number]} [wobble]
 * @property {number} [loud]
 */

/**
 * @param {number} n
 * @param {(i: number) => Note} note
 */
const times = (n, note) => Array.from({ length: n }, (_, i) => note(i));

/** @type {Record<string, {does: string, notes: Note[]}>} */
export const sounds = {
  honk: {
    does: 'honks',
    notes: times(4, (i) => ({ at: 0.28 * (i >> 1), length: i < 2 ? 0.2 : 0.36, pitch: [300, 345, 330].map((hz) => hz * (i % 2 ? 1.26 : 1)), mouth: [[1100], [2300]], loud: 0.7 })),
  },
  scream: {
    does: 'screams',
    notes: [
      { at: 0, length: 1.2, pitch: [500, 1050, 1100, 1020, 900, 480], mouth: [[1000], [1500], [3000]], wobble: [38, 55], loud: 0.5 },
      { at: 0, length: 1.2, pitch: [], wave: 'hiss', mouth: [[2600]], loud: 0.3 },
    ],
  },
  laugh: { does: 'laughs', notes: times(5, (i) => ({ at: 0.19 * i, length: 0.13, pitch: [230 - 16 * i, 185 - 14 * i], mouth: [[750], [1150], [2500]], loud: 1.1 })) },
  nice: {
    does: 'says “nice”',
    notes: [
      { at: 0, length: 0.6, pitch: [115, 150, 165, 140, 100], mouth: [[260, 700, 740, 560, 330], [1500, 1200, 1250, 1800, 2250]], loud: 1.4 },
      { at: 0.56, length: 0.3, pitch: [], wave: 'hiss', mouth: [[6500]], loud: 0.7 },
    ],
  },
  wee: { does: 'goes “wheee”', notes: [{ at: 0, length: 1.1, pitch: [380, 900, 1500, 1750, 1500, 700], wave: 'sine', wobble: [7, 35], loud: 0.35 }] },
  cackle: {
    does: 'cackles',
    notes: times(10, (i) => ({ at: i && 0.22 + 0.095 * i, length: i ? 0.065 : 0.28, pitch: i ? [800 - 32 * i, 660 - 30 * i] : [450, 860], wave: 'square', mouth: [[650], [2100]], loud: 0.6 })),
  },
  moo: { does: 'moos', notes: [{ at: 0, length: 1.4, pitch: [92, 104, 128, 132, 124, 84], mouth: [[190, 240, 480, 520, 400, 280], [600, 700, 900, 850, 750, 650]], wobble: [5, 2], loud: 1.2 }] },
};

/**
 * @param {BaseAudioContext} audio
 * @param {number} seconds
 */
function hiss(audio, seconds) {
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * seconds), audio.sampleRate);
  buffer.getChannelData(0).forEach((_, i, samples) => { samples[i] = 2 * Math.random() - 1; });
  return new AudioBufferSourceNode(audio, { buffer });
}

/**
 * @param {BaseAudioContext} audio
 * @param {string} name
 */
export function playSound(audio, name) {
  for (const { at, length, pitch, mouth, wave = 'sawtooth', wobble, loud = 1 } of sounds[name]?.notes ?? []) {
    const [start, end] = [audio.currentTime + at, audio.currentTime + at + length];
    const glide = (/** @type {AudioParam} */ param, /** @type {number[]} */ values) => param.setValueCurveAtTime(values.length > 1 ? values : [values[0], values[0]], start, length);
    const source = wave === 'hiss' ? hiss(audio, length) : new OscillatorNode(audio, { type: wave });
    const swell = new GainNode(audio, { gain: 0 });
    /** @type {AudioScheduledSourceNode[]} */
    const running = [source];
    if (source instanceof OscillatorNode) {
      glide(source.frequency, pitch);
      if (wobble) {
        running.push(new OscillatorNode(audio, { frequency: wobble[0] }));
        running[1].connect(new GainNode(audio, { gain: wobble[1] })).connect(source.frequency);
      }
    }
    for (const resonance of mouth ?? []) {
      const filter = new BiquadFilterNode(audio, { type: 'bandpass', Q: 5 });
      glide(filter.frequency, resonance);
      source.connect(filter).connect(swell);
    }
    if (!mouth) source.connect(swell);
    swell.gain.setValueAtTime(0, start).linearRampToValueAtTime(loud, start + 0.02).setValueAtTime(loud, end - length / 3).linearRampToValueAtTime(0, end);
    swell.connect(audio.destination);
    for (const node of running) {
      node.start(start);
      node.stop(end);
    }
  }
}
