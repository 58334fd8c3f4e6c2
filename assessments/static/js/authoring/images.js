// An image lives in its question's file, as base64 under `images`. The editor folds the data away.

const MAX_BYTES = 2_000_000;
const DATA = /[A-Za-z0-9+/=]{200,}/;

export function offerImages(editor, faults) {
  const picker = document.getElementById("image-file");
  document.getElementById("add-image").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    picker.value = "";
    if (file.size > MAX_BYTES) {
      faults.show({ message: `${file.name} is over 2 MB. Every learner loads it, so shrink it first.` });
      return;
    }
    const reader = new FileReader();
    reader.onload = () => add(editor, file.name, reader.result.split(",")[1]);
    reader.readAsDataURL(file);
  });
  foldData(editor.session);
}

function add(editor, fileName, data) {
  const { session } = editor;
  const text = editor.getValue();
  const plain = fileName.replace(/[^\w.-]+/g, "-").replace(/^\W+/, "");
  let name = plain;
  for (let copy = 2; text.includes(`${name}:`); copy++) name = `${copy}-${plain}`;

  const at = session.doc.indexToPosition.bind(session.doc);
  const cursor = session.doc.createAnchor(placeInText(editor));
  cursor.$insertRight = true; // It stays before whatever is inserted at its own place.
  const heading = /^images:.*\n( +)?/m.exec(text);
  if (heading) {
    const entry = `${heading[1] ?? "  "}${name}: ${data}\n`;
    session.insert({ row: at(heading.index).row + 1, column: 0 }, entry);
  } else {
    session.insert(at(text.length), `${text.endsWith("\n") ? "" : "\n"}\nimages:\n  ${name}: ${data}\n`);
  }
  const { row, column } = cursor.getPosition();
  cursor.detach();

  const description = "Say what the image shows";
  session.insert({ row, column }, ` ![${description}](${name})`);
  const start = column + " ![".length;
  foldData(session);
  editor.selection.setRange({ start: { row, column: start }, end: { row, column: start + description.length } });
  editor.focus();
}

/** The cursor or, if it was never placed, the end of the first line of `text`. */
function placeInText(editor) {
  const cursor = editor.getCursorPosition();
  const line = /^text: *(?:[|>].*\n)?.*/m.exec(editor.getValue());
  if (cursor.row || cursor.column || !line) return cursor;
  return editor.session.doc.indexToPosition(line.index + line[0].length);
}

function foldData(session) {
  const { Range } = ace.require("ace/range");
  session.doc.getAllLines().forEach((line, row) => {
    const found = line.length > 200 && DATA.exec(line);
    if (found && !session.getFoldLine(row)) {
      session.addFold("image data", new Range(row, found.index, row, found.index + found[0].length));
    }
  });
}
