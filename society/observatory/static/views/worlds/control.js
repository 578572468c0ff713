import { html } from "../../lib/ui.js";

const ICONS = {
  play: "M5 3v10l8-5z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  back: "M7.5 4.5v7L2.5 8zM13.5 4.5v7L8.5 8z",
  forward: "M8.5 4.5v7l5-3.5zM2.5 4.5v7l5-3.5z",
  previous: "M12 4v8L6 8zM4 4v8",
  next: "M4 4v8l6-4zM12 4v8",
  enlarge: "M3 6V3M3 3h3M10 3h3M13 3v3M13 10v3M13 13h-3M6 13H3M3 13v-3",
};

/**
 * A button of a player.
 * @param {object} props
 * @param {keyof typeof ICONS} props.icon
 * @param {string} props.label
 * @param {() => unknown} props.onClick
 * @param {string} [props.shortcut]
 * @param {boolean} [props.isMain]
 */
export function Control({ icon, label, onClick, shortcut, isMain }) {
  return html`<button type="button" class="control ${isMain ? "primary" : ""}" onClick=${onClick}
    aria-label=${label} aria-keyshortcuts=${shortcut}
    title=${shortcut ? `${label} (${shortcut})` : label}>
    <svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[icon]} /></svg>
  </button>`;
}
