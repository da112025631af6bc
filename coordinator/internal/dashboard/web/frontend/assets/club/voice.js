// Speaking to a room and hearing it. Voice goes through the room's own connection, and nothing keeps it.
import { playSound } from './sounds.js';

const rate = 16_000;
// In seconds: how far behind a speaker is played to even out the network, and how far at most.
const [cushion, latest] = [0.15, 1];
// The microphone stays open this long after TALK is let go, so that the next word is not clipped.
const lingering = 5000;

/** @param {unknown} error */
function explain(error) {
  const name = error instanceof DOMException ? error.name : '';
  if (name === 'NotFoundError') return 'No microphone was found.';
  if (name === 'NotAllowedError' || name === 'SecurityError') return 'The microphone was refused. Allow it for this page in your browser’s site settings, and hold TALK again.';
  return 'The microphone could not be opened. Another program may be using it.';
}

export class Voice {
  talking = false;
  /** Why talking failed, if it did. */
  trouble = '';

  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {Promise<AudioWorkletNode> | undefined} */
  #encoder;
  /** @type {Promise<() => void> | undefined} */
  #microphone;
  #timer = 0;
  /** @type {Map<string, number>} */
  #until = new Map();
  /** @type {Map<string, number>} */
  #heard = new Map();
  #on;

  /** @param {{frame: (frame: Uint8Array) => void, change: () => void}} on */
  constructor(on) {
    this.#on = on;
  }

  /** Browsers allow sound only after a click or a key, so this is called for each. */
  wake() {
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
    return performance.now() - (this.#heard.get(id) ?? -Infinity) < 500;
  }

  /**
   * @param {string} from
   * @param {Uint8Array} frame
   */
  hear(from, frame) {
    this.#heard.set(from, performance.now());
    const audio = this.#audio;
    if (audio?.state !== 'running' || !frame.length) return;
    const until = this.#until.get(from) ?? 0;
    const start = until > audio.currentTime ? until : audio.currentTime + cushion;
    if (start > audio.currentTime + latest) return;
    const buffer = audio.createBuffer(1, frame.length, rate);
    buffer.copyToChannel(Float32Array.from(new Int8Array(frame), (code) => (Math.sign(code) * (256 ** (Math.abs(code) / 127) - 1)) / 255), 0);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start(start);
    this.#until.set(from, start + buffer.duration);
  }

  /** Gives the function that closes it. */
  async #open() {
    const audio = this.wake();
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, echoCancellation: true } });
    this.#encoder ??= audio.audioWorklet.addModule('/assets/club/microphone.js').then(() => {
      const encoder = new AudioWorkletNode(audio, 'microphone');
      encoder.port.onmessage = ({ data }) => this.talking && this.#on.frame(data);
      encoder.connect(audio.destination); // it is silent, but some browsers run only what is connected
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
    clearTimeout(this.#timer);
    [this.talking, this.trouble] = [isSecureContext, isSecureContext ? '' : 'Browsers offer the microphone only to pages on HTTPS or localhost, and this is on neither. You can still listen. Whoever runs it can add --tls-cert and --tls-key.'];
    if (this.talking) {
      (this.#microphone ??= this.#open()).catch((error) => {
        [this.talking, this.trouble, this.#microphone] = [false, explain(error), undefined];
        this.#on.change();
      });
    }
    this.#on.change();
  }

  release() {
    if (!this.talking) return;
    this.talking = false;
    this.#timer = setTimeout(() => this.#shut(), lingering);
    this.#on.change();
  }

  #shut() {
    this.#microphone?.then((close) => close(), () => {});
    this.#microphone = undefined;
  }

  close() {
    this.talking = false;
    clearTimeout(this.#timer);
    this.#shut();
    this.#audio?.close();
  }
}
