// Small helps on the instructor's pages. Each page works without them.

const all = (selector) => document.querySelectorAll(selector);

for (const button of all("[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: now copy it"; // A frame, or a page over plain http, may not copy.
    }
  });
}

for (const box of all("[data-tick-all]")) {
  box.addEventListener("change", () => {
    for (const each of all(`[name="${box.dataset.tickAll}"]:enabled`)) each.checked = box.checked;
  });
}

for (const form of all("[data-local-zone]")) {
  form.elements.time_zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

const warn = (event) => event.preventDefault();
for (const form of all("[data-guard]")) {
  form.addEventListener("input", () => addEventListener("beforeunload", warn));
  form.addEventListener("submit", () => removeEventListener("beforeunload", warn));
}
