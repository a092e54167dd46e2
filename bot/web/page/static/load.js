// Gradio runs this with `element`, `props` and `server`. Someone's own Gradio app has no route for
// our files, so the modules come with the component, and each is given an address here. Every panel
// thus has its own. A module's address is known only after its imports', so they form no cycle.

const modules = JSON.parse(props.modules);
const addresses = {};

function address(name) {
  if (!addresses[name]) {
    const code = modules[name].replace(/ from "\.\/(.+)";/g, (_, other) => ` from "${address(other)}";`);
    const blob = new Blob([code, `//# sourceURL=gistbot/${name}`], { type: "text/javascript" });
    addresses[name] = URL.createObjectURL(blob);
  }
  return addresses[name];
}

import(address("host.js")).then(({ host }) => {
  Object.assign(host, { element, server, setup: JSON.parse(props.setup) });
  return import(address("main.js"));
});
