// Playing notes. A note is {pitch, start, length, element}, with times in seconds.

let audio = null;
let playing = null;

const DEFAULT_TEMPO = 108;

// A roll's shared stretch, or all of it where nothing is marked.
function tune(roll, tempo, elements = []) {
  const stretch = roll.marked.length ? roll.marked : [...roll.pitches.keys()];
  const [first, last] = [Math.min(...stretch), Math.max(...stretch)];
  const beat = 60 / clamp(tempo ?? DEFAULT_TEMPO, 30, 400);
  return roll.pitches.slice(first, last + 1).map((pitch, at) => ({
    pitch,
    start: (roll.onsets[first + at] - roll.onsets[first]) * beat,
    length: roll.durations[first + at] * beat,
    element: elements[first + at],
  }));
}

const endOf = (notes) => Math.max(...notes.map((note) => note.start + note.length));

function inTurn(first, second) {
  const wait = endOf(first) + 0.6;
  return [...first, ...second.map((note) => ({ ...note, start: note.start + wait }))];
}

// A soft struck tone, with enough overtones for a low note to carry on a laptop's speakers.
function strike(note, origin, output) {
  const [start, end] = [origin + note.start, origin + note.start + Math.max(note.length * 0.95, 0.05)];
  const overtones = new PeriodicWave(audio, { imag: [0, 1, 0.4, 0.22, 0.09, 0.05, 0.02] });
  const tone = new OscillatorNode(audio, { periodicWave: overtones, frequency: 440 * 2 ** ((note.pitch - 69) / 12) });
  const level = new GainNode(audio, { gain: 0 });
  level.gain.setTargetAtTime(0.28, start, 0.004);
  level.gain.setTargetAtTime(0.07, start + 0.03, 0.4);
  level.gain.setTargetAtTime(0, end, 0.03);
  tone.connect(level).connect(output);
  tone.start(start);
  tone.stop(end + 0.25);
}

function stop() {
  if (!playing) return;
  playing.output.gain.setTargetAtTime(0, audio.currentTime, 0.02);
  playing.timers.forEach(clearTimeout);
  playing.notes.forEach((note) => note.element?.classList.remove("sounding"));
  playing.button.ariaPressed = "false";
  playing = null;
}

function play(button, notes) {
  const again = playing?.button === button;
  stop();
  if (again) return;
  audio ??= new AudioContext();
  audio.resume();
  const output = new GainNode(audio);
  output.connect(audio.destination);
  const lead = 0.06;
  const origin = audio.currentTime + lead;
  const after = (seconds, act) => setTimeout(act, (lead + seconds) * 1000);
  const timers = notes.flatMap((note) => {
    strike(note, origin, output);
    const light = (on) => () => note.element?.classList.toggle("sounding", on);
    return [after(note.start, light(true)), after(note.start + note.length, light(false))];
  });
  playing = { button, notes, output, timers: [...timers, after(endOf(notes) + 0.1, stop)] };
  button.ariaPressed = "true";
}

function playButton(label, notes, text) {
  const settings = { "aria-label": label, title: label, "aria-pressed": "false", onclick: () => play(button, notes) };
  const shapes = [svg("path.go", { d: "M3 1l8 5-8 5z" }), svg("path.halt", { d: "M2 2h8v8h-8z" })];
  const button = html("button.play", settings, svg("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, shapes), text);
  return button;
}
