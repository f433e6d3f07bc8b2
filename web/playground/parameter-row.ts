// One parameter's controls: a switch, or a number box and a slider.
import type { MenuEntry } from "halation";
import { make } from "./page.js";

/** How many steps each key moves by. */
const KEY_STEPS: Partial<Record<string, number>> = {
  ArrowUp: 1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
};
const SLIDER_KEY_STEPS: typeof KEY_STEPS = { ...KEY_STEPS, ArrowRight: 1, ArrowLeft: -1 };

type SetValue = (value: number) => void;

let rowCount = 0;

/** Drops the error of adding binary fractions, so that 0.1 + 0.2 is 0.3. */
function tidy(value: number): number {
  return Number(value.toFixed(12));
}

/** Reads a number with a decimal point or a decimal comma. Returns nothing for what a shader cannot be given. */
function parse(text: string): number | undefined {
  const value = text.trim() === "" ? NaN : Number(text.replace(",", "."));
  return Number.isFinite(Math.fround(value)) ? value : undefined;
}

/** Returns the step nearest to `value`. The maximum counts as one, even if the steps miss it. */
function snapped({ minimum, maximum, step }: MenuEntry, value: number): number {
  if (step <= 0) return Number(value.toPrecision(4));
  const nearest = tidy(minimum + Math.round((value - minimum) / step) * step);
  return maximum - value <= Math.abs(nearest - value) ? maximum : Math.min(nearest, maximum);
}

/** The browser's own stepping would round a value that is between two steps, and stop short of the maximum. */
function stepByKeys(input: HTMLInputElement, keys: typeof KEY_STEPS, entry: MenuEntry, set: SetValue): void {
  const { minimum, maximum } = entry;
  const step = entry.step > 0 ? entry.step : (maximum - minimum) / 100;
  input.onkeydown = (event) => {
    const steps = keys[event.key];
    if (steps === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    set(Math.min(Math.max(tidy(entry.value + steps * step), minimum), maximum));
  };
}

interface Controls {
  elements: HTMLElement[];
  /** The label names this one, and it gets the focus after a reset. */
  main: HTMLInputElement;
  show(): void;
}

function switchOf(entry: MenuEntry, set: SetValue): Controls {
  const main = make("input", { type: "checkbox" });
  main.oninput = () => set(Number(main.checked));
  return { elements: [main], main, show: () => (main.checked = entry.value !== 0) };
}

function sliderOf(entry: MenuEntry, label: string, set: SetValue): Controls {
  const [min, max] = [String(entry.minimum), String(entry.maximum)];
  const slider = make("input", { type: "range", min, max, step: "any" });
  // A browser's number box drops a decimal comma without a word. A phone's decimal keypad has no minus sign.
  const box = make("input", {
    type: "text",
    role: "spinbutton",
    inputMode: entry.minimum < 0 ? "text" : "decimal",
    autocomplete: "off",
    ariaLabel: label,
    ariaValueMin: min,
    ariaValueMax: max,
  });
  const warning = make("p", { className: "warning", ariaLive: "polite" });
  let isTyping = false;
  const show = (): void => {
    const value = String(entry.value);
    slider.value = box.placeholder = box.ariaValueNow = value;
    if (!isTyping) box.value = value;
    warning.textContent = "";
    if (entry.value < entry.minimum || entry.value > entry.maximum)
      warning.textContent = `${value} is outside the range of ${min} to ${max}.`;
    if (box.value.trim() !== "" && parse(box.value) === undefined)
      warning.textContent = `That is not a number, so the value is still ${value}.`;
    box.ariaInvalid = String(warning.textContent !== "");
  };
  const setAndShow = (value: number): void => {
    isTyping = false;
    set(value);
  };
  slider.oninput = () => setAndShow(snapped(entry, slider.valueAsNumber));
  box.oninput = () => {
    isTyping = true;
    set(parse(box.value) ?? entry.value);
  };
  box.onchange = box.onblur = () => {
    isTyping = false;
    show();
  };
  stepByKeys(slider, SLIDER_KEY_STEPS, entry, setAndShow);
  stepByKeys(box, KEY_STEPS, entry, setAndShow);
  return { elements: [box, slider, warning], main: slider, show };
}

/** `onChange` is called when the user has changed `entry.value`. */
export function parameterRow(entry: MenuEntry, onChange: () => void): HTMLElement {
  const label = entry.label || entry.name;
  const reset = make("button", { ariaLabel: `Reset ${label}`, title: `Reset to ${String(entry.resetValue)}` }, "↺");
  const show = (): void => {
    controls.show();
    reset.disabled = entry.value === entry.resetValue;
  };
  const set = (value: number): void => {
    const isChanged = value !== entry.value;
    entry.value = value;
    show();
    if (isChanged) onChange();
  };
  const controls = entry.kind === "switch" ? switchOf(entry, set) : sliderOf(entry, label, set);
  reset.onclick = () => {
    set(entry.resetValue);
    controls.main.focus();
  };
  show();
  controls.main.id = `parameter-${String(++rowCount)}`;
  const name = make("label", { title: entry.name, htmlFor: controls.main.id }, label);
  return make("div", { className: "parameter" }, name, ...controls.elements, reset);
}
