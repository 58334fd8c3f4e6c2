// LTI platform storage: the platform's page keeps a value for a frame that cannot keep cookies.

// Mobile apps never answer.
const PATIENCE_MS = 2000;

/** Resolves to the platform's reply, or to null if it gives none or an error. */
export function ask({ frame, origin }, subject, fields) {
  const message_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return new Promise((resolve) => {
    addEventListener("message", ({ origin: sender, data }) => {
      const isReply = data?.message_id === message_id && data.subject === `${subject}.response`;
      if (sender === origin && isReply) resolve(data.error ? null : data);
    });
    setTimeout(resolve, PATIENCE_MS, null);
    try {
      const platform = parent === window ? opener : parent;
      const target = frame === "_parent" ? platform : platform.frames[frame];
      target.postMessage({ subject, message_id, ...fields }, origin);
    } catch {
      resolve(null); // There is no such window or frame.
    }
  });
}
