import { ask } from "./lti-storage.js";

const form = document.getElementById("storage");
const { key } = form.dataset;
form.elements.proof.value = (await ask(form.dataset, "lti.get_data", { key }))?.value ?? "";
// The platform's storage is small, so the value is cleared. Nothing waits for that.
ask(form.dataset, "lti.put_data", { key, value: null });
form.submit();
