// Copies the page's libraries, with their licences, from node_modules: npm run vendor

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const VENDOR = "society/observatory/static/vendor";

// For each package: its folder here, and its files by their new names. A browser cannot find a
// module by a package's name without an inline import map, so `imports` turns names into paths.
// A package that is too large to copy has `picks`: the names to keep from each of its modules.
// `old:new` renames one.
const PACKAGES = {
  preact: {
    folder: "preact",
    files: { "preact.js": "dist/preact.mjs", "hooks.js": "hooks/dist/hooks.mjs" },
    types: { "preact.js": "preact", "hooks.js": "preact/hooks" },
    imports: { preact: "./preact.js" },
  },
  htm: {
    folder: "htm",
    files: { "htm.js": "dist/htm.mjs" },
    types: { "htm.js": "htm" },
  },
  three: {
    folder: "three",
    picks: {
      three: `Box3 BoxGeometry CanvasTexture CapsuleGeometry Color DirectionalLight Fog GreaterDepth
        Group HemisphereLight InstancedMesh Matrix4 Mesh MeshBasicMaterial MeshLambertMaterial
        PerspectiveCamera PlaneGeometry RepeatWrapping Scene SphereGeometry Spherical
        SRGBColorSpace TorusGeometry Vector3 WebGLRenderer`,
      "three/addons/controls/OrbitControls.js": "OrbitControls",
    },
  },
  graphology: {
    folder: "graphology",
    picks: {
      graphology: "UndirectedGraph",
      "graphology-communities-louvain": "default:louvain",
      "graphology-layout-forceatlas2": "default:forceAtlas2",
      "graphology-metrics/centrality/pagerank.js": "default:pagerank",
    },
  },
  "d3-zoom": {
    folder: "d3-zoom",
    picks: { "d3-zoom": "zoom zoomIdentity", "d3-selection": "select" },
  },
  "@fontsource-variable/inter": {
    folder: "inter",
    files: { "inter.woff2": "files/inter-latin-wght-normal.woff2" },
  },
  "@fontsource-variable/newsreader": {
    folder: "newsreader",
    files: {
      "newsreader.woff2": "files/newsreader-latin-wght-normal.woff2",
      "newsreader-italic.woff2": "files/newsreader-latin-wght-italic.woff2",
    },
  },
};

/** Returns the names of all the packages that went into it. */
function bundle(picks, path) {
  const listed = (names) => names.split(/\s+/).join(", ").replaceAll(":", " as ");
  const contents = Object.entries(picks)
    .map(([module, names]) => `export { ${listed(names)} } from "${module}";\n`)
    .join("");
  const options = { bundle: true, minify: true, format: "esm", metafile: true };
  const stdin = { contents, resolveDir: "." };
  const { metafile } = buildSync({ stdin, outfile: `${path}.js`, ...options });
  writeFileSync(`${path}.d.ts`, contents);
  const within = (file) => file.match(/^node_modules\/([^/]+)/)?.[1] ?? [];
  return new Set(Object.keys(metafile.inputs).flatMap(within));
}

function copyLicence(name, to) {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
  copyFileSync(`node_modules/${name}/${file}`, to);
}

for (const [name, wanted] of Object.entries(PACKAGES)) {
  const { folder, files = {}, types = {}, imports = {}, picks } = wanted;
  const [from, to] = [`node_modules/${name}`, `${VENDOR}/${folder}`];
  mkdirSync(to, { recursive: true });
  copyLicence(name, `${to}/LICENSE`);
  for (const inside of picks ? bundle(picks, `${to}/${folder}`) : []) {
    if (inside !== name) copyLicence(inside, `${to}/LICENSE.${inside}`);
  }
  for (const [file, source] of Object.entries(files)) {
    if (!file.endsWith(".js")) {
      copyFileSync(`${from}/${source}`, `${to}/${file}`);
      continue;
    }
    const code = readFileSync(`${from}/${source}`, "utf8")
      .replace(/^\/\/# sourceMappingURL=.*/m, "")
      .replace(/from\s*["']([^"']+)["']/g, (all, wanted) =>
        Object.hasOwn(imports, wanted) ? `from"${imports[wanted]}"` : all,
      );
    writeFileSync(`${to}/${file}`, code);
  }
  for (const [file, module] of Object.entries(types)) {
    const declared = `export * from "${module}";\nexport { default } from "${module}";\n`;
    writeFileSync(`${to}/${file.replace(/\.js$/, ".d.ts")}`, declared);
  }
}
