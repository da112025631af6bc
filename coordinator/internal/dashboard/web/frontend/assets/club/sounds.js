// The chat's sound effects, such as /honk. Each is synthesised from oscillators and band-pass filters.

/**
 * @typedef {object} Note
 * @property {number} at seconds from the start
 * @property {number} length in seconds
 * @property {number[]} pitch frequencies in Hz, spread evenly over the note's length
 * @property {number[][]} [formants] for each filter, its frequencies in Hz, spread like the pitch
 * @property {OscillatorType | 'hiss'} [wave]
 * @property {[rate: number, depth: number]} [vibrato]
 * @property {number} [volume]
 */

/**
 * @param {number} n
 * @param {(i: number) => Note} note
 */
const times = (n, note) => Array.from({ length: n }, (_, i) => note(i));

/** @type {Record<string, {caption: string, notes: Note[]}>} */
export const sounds = {
  honk: {
    caption: 'honks',
    notes: times(4, (i) => ({ at: 0.28 * (i >> 1), length: i < 2 ? 0.2 : 0.36, pitch: [300, 345, 330].map((hz) => hz * (i % 2 ? 1.26 : 1)), formants: [[1100], [2300]], volume: 0.7 })),
  },
  scream: {
    caption: 'screams',
    notes: [
      { at: 0, length: 1.2, pitch: [500, 1050, 1100, 1020, 900, 480], formants: [[1000], [1500], [3000]], vibrato: [38, 55], volume: 0.5 },
      { at: 0, length: 1.2, pitch: [], wave: 'hiss', formants: [[2600]], volume: 0.3 },
    ],
  },
  laugh: { caption: 'laughs', notes: times(5, (i) => ({ at: 0.19 * i, length: 0.13, pitch: [230 - 16 * i, 185 - 14 * i], formants: [[750], [1150], [2500]], volume: 1.1 })) },
  nice: {
    caption: 'says “nice”',
    notes: [
      { at: 0, length: 0.6, pitch: [115, 150, 165, 140, 100], formants: [[260, 700, 740, 560, 330], [1500, 1200, 1250, 1800, 2250]], volume: 1.4 },
      { at: 0.56, length: 0.3, pitch: [], wave: 'hiss', formants: [[6500]], volume: 0.7 },
    ],
  },
  wee: { caption: 'goes “wheee”', notes: [{ at: 0, length: 1.1, pitch: [380, 900, 1500, 1750, 1500, 700], wave: 'sine', vibrato: [7, 35], volume: 0.35 }] },
  cackle: {
    caption: 'cackles',
    notes: times(10, (i) => ({ at: i && 0.22 + 0.095 * i, length: i ? 0.065 : 0.28, pitch: i ? [800 - 32 * i, 660 - 30 * i] : [450, 860], wave: 'square', formants: [[650], [2100]], volume: 0.6 })),
  },
  moo: { caption: 'moos', notes: [{ at: 0, length: 1.4, pitch: [92, 104, 128, 132, 124, 84], formants: [[190, 240, 480, 520, 400, 280], [600, 700, 900, 850, 750, 650]], vibrato: [5, 2], volume: 1.2 }] },
};

/**
 * @param {BaseAudioContext} audio
 * @param {number} seconds
 */
function noiseSource(audio, seconds) {
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * seconds), audio.sampleRate);
  buffer.getChannelData(0).forEach((_, i, samples) => { samples[i] = 2 * Math.random() - 1; });
  return new AudioBufferSourceNode(audio, { buffer });
}

/**
 * @param {BaseAudioContext} audio
 * @param {string} name
 */
export function playSound(audio, name) {
  for (const { at, length, pitch, formants, wave = 'sawtooth', vibrato, volume = 1 } of sounds[name]?.notes ?? []) {
    const [start, end] = [audio.currentTime + at, audio.currentTime + at + length];
    const glide = (/** @type {AudioParam} */ param, /** @type {number[]} */ values) => param.setValueCurveAtTime(values.length > 1 ? values : [values[0], values[0]], start, length);
    const source = wave === 'hiss' ? noiseSource(audio, length) : new OscillatorNode(audio, { type: wave });
    const envelope = new GainNode(audio, { gain: 0 });
    /** @type {AudioScheduledSourceNode[]} */
    const running = [source];
    if (source instanceof OscillatorNode) {
      glide(source.frequency, pitch);
      if (vibrato) {
        running.push(new OscillatorNode(audio, { frequency: vibrato[0] }));
        running[1].connect(new GainNode(audio, { gain: vibrato[1] })).connect(source.frequency);
      }
    }
    for (const resonance of formants ?? []) {
      const filter = new BiquadFilterNode(audio, { type: 'bandpass', Q: 5 });
      glide(filter.frequency, resonance);
      source.connect(filter).connect(envelope);
    }
    if (!formants) source.connect(envelope);
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.02).setValueAtTime(volume, end - length / 3).linearRampToValueAtTime(0, end);
    envelope.connect(audio.destination);
    for (const node of running) {
      node.start(start);
      node.stop(end);
    }
  }
}
