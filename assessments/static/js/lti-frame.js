// Canvas and Brightspace fit their frame to the height that its page asks for.
if (parent !== window) {
  let asked = 0;
  new ResizeObserver(() => {
    // An exam scrolls inside its frame, so that its clock stays in sight.
    const limit = document.querySelector("[data-exam=bar]") ? 0.75 * screen.availHeight : Infinity;
    const page = document.documentElement.getBoundingClientRect();
    const height = Math.ceil(Math.min(page.height, limit));
    if (height !== asked) parent.postMessage({ subject: "lti.frameResize", height }, "*");
    asked = height;
  }).observe(document.documentElement);
}
