// Voice chat: records the microphone and plays other people. Voice goes through the room's WebSocket, and is never stored.
import { playSound } from './sounds.js';

const sampleRate = 16_000;
// In seconds: how long playback is delayed to smooth out the network, and the delay beyond which frames are dropped.
const [jitterDelay, maxDelay] = [0.15, 1];
// The microphone stays open this long after TALK is let go, so that the next word is not clipped.
const closeDelay = 5000;
const maxSpeakers = 3;

/** @param {unknown} error */
function microphoneErrorText(error) {
  const name = error instanceof DOMException ? error.name : '';
  if (name === 'NotFoundError') return 'No microphone was found.';
  if (name === 'NotAllowedError' || name === 'SecurityError') return 'The microphone was refused. Allow it for this page in your browser’s site settings, and hold TALK again.';
  return 'The microphone could not be opened. Another program may be using it.';
}

export class Voice {
  talking = false;

  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {Promise<AudioWorkletNode> | undefined} */
  #encoder;
  /** @type {Promise<() => void> | undefined} */
  #microphone;
  #timer = 0;
  /** @type {Map<string, number>} */
  #queuedUntil = new Map();
  /** @type {Map<string, number>} */
  #lastHeard = new Map();
  #listeners;

  /** @param {{frame: (frame: Uint8Array<ArrayBuffer>) => void, change: () => void, fail: (why: string) => void}} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  /** Browsers allow sound only after a click or a key, so the page calls this on every click and key. */
  enableAudio() {
    this.#audio ??= new AudioContext();
    if (this.#audio.state !== 'running') this.#audio.resume().catch(() => {});
    return this.#audio;
  }

  /** @param {string} name */
  sound(name) {
    if (this.#audio?.state === 'running') playSound(this.#audio, name);
  }

  /** @param {string} id */
  speaking(id) {
    return performance.now() - (this.#lastHeard.get(id) ?? -Infinity) < 500;
  }

  /** True while so many others are speaking that the room drops this person's voice. */
  get crowdedOut() {
    return [...this.#lastHeard.keys()].filter((id) => this.speaking(id)).length >= maxSpeakers;
  }

  /**
   * @param {string} from
   * @param {Uint8Array} frame
   * @param {boolean} muted if so, it is only noted that the person speaks
   */
  playFrame(from, frame, muted) {
    this.#lastHeard.set(from, performance.now());
    const audio = this.#audio;
    if (muted || audio?.state !== 'running' || !frame.length) return;
    const until = this.#queuedUntil.get(from) ?? 0;
    const start = until > audio.currentTime ? until : audio.currentTime + jitterDelay;
    if (start > audio.currentTime + maxDelay) return;
    const buffer = audio.createBuffer(1, frame.length, sampleRate);
    buffer.copyToChannel(Float32Array.from(new Int8Array(frame), (code) => (Math.sign(code) * (256 ** (Math.abs(code) / 127) - 1)) / 255), 0);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start(start);
    this.#queuedUntil.set(from, start + buffer.duration);
  }

  /** Opens the microphone, and returns the function that closes it. */
  async #openMicrophone() {
    const audio = this.enableAudio();
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, echoCancellation: true } });
    this.#encoder ??= audio.audioWorklet.addModule('/assets/club/microphone.js').then(() => {
      const encoder = new AudioWorkletNode(audio, 'microphone');
      encoder.port.onmessage = ({ data }) => { if (this.talking) this.#listeners.frame(data); };
      encoder.connect(audio.destination); // the encoder is silent, but some browsers run only connected nodes
      return encoder;
    });
    const source = audio.createMediaStreamSource(stream);
    source.connect(await this.#encoder);
    return () => {
      source.disconnect();
      stream.getTracks().forEach((track) => track.stop());
    };
  }

  press() {
    if (!isSecureContext) {
      this.#listeners.fail('Browsers offer the microphone only to pages on HTTPS or localhost, and this is on neither. You can still listen. Whoever runs it can add --tls-cert and --tls-key.');
      return;
    }
    clearTimeout(this.#timer);
    this.talking = true;
    this.#microphone ??= this.#openMicrophone();
    this.#microphone.catch((error) => {
      [this.talking, this.#microphone] = [false, undefined];
      this.#listeners.fail(microphoneErrorText(error));
    });
    this.#listeners.change();
  }

  release() {
    if (!this.talking) return;
    this.talking = false;
    this.#timer = setTimeout(() => this.#closeMicrophone(), closeDelay);
    this.#listeners.change();
  }

  #closeMicrophone() {
    this.#microphone?.then((close) => close(), () => {});
    this.#microphone = undefined;
  }

  close() {
    this.talking = false;
    clearTimeout(this.#timer);
    this.#closeMicrophone();
    this.#audio?.close();
  }
}
