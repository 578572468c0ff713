import { html, useEffect, useRef } from "../lib/ui.js";

/**
 * It is open for as long as it is drawn. Escape, or a click beside it, closes it.
 * @param {{title: string, name?: string, onClose: () => void, children?: import("../lib/ui.js").Children}} props
 */
export function Dialog({ title, name = "", onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const close = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  return html`<dialog ref=${dialog} class=${name} aria-label=${title} onClose=${onClose}
    onMouseDown=${(/** @type {Event} */ event) => event.target === dialog.current && close()}>
    <div>
      <header><h2>${title}</h2><button type="button" onClick=${close}>Close</button></header>
      ${children}
    </div>
  </dialog>`;
}
