import { ask } from "./lti-storage.js";

const { href, dataset } = document.getElementById("storage");
const stored = await ask(dataset, "lti.put_data", { key: dataset.key, value: dataset.value });
location.replace(stored ? dataset.authUrl : href);
