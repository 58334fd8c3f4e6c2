const { subject } = document.getElementById("registered").dataset;
(opener ?? parent).postMessage({ subject }, "*");
