// What happy-dom asks of the browser around it. It is to load nothing by itself, and to run handlers in attributes.
const SETTINGS = {
  enableJavaScriptEvaluation: true,
  disableErrorCapturing: true,
  device: {
    prefersColorScheme: 'light',
    prefersReducedMotion: 'no-preference',
    mediaType: 'screen',
    forcedColors: 'none',
  },
};

class Surroundings {
  constructor(window) {
    this.window = window;
  }

  getSettings() {
    return SETTINGS;
  }

  getBrowserFrame() {
    return { page: { mainFrame: this } };
  }

  getAsyncTaskManager() {
    return null;
  }
}

module.exports = { default: Surroundings };
