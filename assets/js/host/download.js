// Saves the file that a download button asked for (pages/common/widgets/download.py), once.
import { download } from "../dom.js";

const delivered = new Set();

export default class Download {
  update({ id, name, base64, refusal }) {
    if (delivered.has(id)) return;
    delivered.add(id);
    if (refusal) dispatchEvent(new CustomEvent("maxent-notice", { detail: { id, text: refusal, alarming: true } }));
    else download(name, `data:application/octet-stream;base64,${base64}`);
  }

  destroy() {}
}
