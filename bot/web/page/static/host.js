// What the panel is given from outside. load.js fills it in before any other module runs.

export const host = {
  element: null, // Gradio's, which holds the panel
  server: null, // the functions of panel.py
  setup: null, // limits, models and examples
};
