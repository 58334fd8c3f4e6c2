// A field is every control of one name, and its value the list of strings that a form would post.
// What the strings mean is the server's business.

const controls = (form, name) => [...form.querySelectorAll(`[name="${name}"]`)];
const isTick = (control) => control.type === "radio" || control.type === "checkbox";

export function readField(form, name) {
  return controls(form, name)
    .filter((control) => !isTick(control) || control.checked)
    .map((control) => control.value);
}

export function writeField(form, name, values) {
  const all = controls(form, name);
  all.forEach((control, index) => {
    if (isTick(control)) {
      control.checked = values.includes(control.value);
    } else if (control.options) {
      control.value = [...control.options].findLast(({ value }) => values.includes(value))?.value ?? "";
    } else {
      control.value = values[index] ?? "";
    }
  });
  all[0].dispatchEvent(new Event("restore", { bubbles: true }));
}

/** A short mark (FNV-1a) that two values share when they are the same answer. */
export function fingerprint(values) {
  const trimmed = values.map((value) => value.trim());
  let hash = 0x811c9dc5;
  for (const character of trimmed.some(Boolean) ? trimmed.join("\0") : "") {
    hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
  }
  return hash;
}

export const same = (a, b) => fingerprint(a) === fingerprint(b);
