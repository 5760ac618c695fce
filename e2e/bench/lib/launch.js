// Starts the installed Chromium, headless.
import { execSync } from 'node:child_process';
import path from 'node:path';
import puppeteer from 'puppeteer-core';

function program(variable, ...names) {
  const lookups = names.map((name) => `command -v ${name}`).join(' || ');
  return execSync(`command -v "$${variable}" || ${lookups}`).toString().trim();
}

const KEEP_HIDDEN_TABS_FAST = ['--disable-background-timer-throttling', '--disable-renderer-backgrounding'];

const chromium = {
  options: ({ slowsHiddenTabs }) => ({
    browser: 'chrome',
    executablePath: program('CHROMIUM', 'chromium', 'chromium-browser'),
    pipe: true,
    ignoreDefaultArgs: slowsHiddenTabs ? KEEP_HIDDEN_TABS_FAST : [],
    args: [
      '--no-sandbox',
      '--disable-gpu',
      '--disable-quic',
      '--disable-component-update',
      '--disable-field-trial-config',
    ],
  }),
  async newVisiblePage(browser) {
    const page = await browser.newPage();
    await page.emulateFocusedPage(true);
    return page;
  },
};

/** The profile, and all else that the browser writes, goes under `home`. */
export async function launch(home, suite) {
  const { options, newVisiblePage } = chromium;
  const browser = await puppeteer.launch({
    headless: true,
    defaultViewport: null,
    networkEnabled: false,
    userDataDir: path.join(home, 'profile'),
    env: { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home },
    ...options(suite),
  });
  return { newVisiblePage: () => newVisiblePage(browser), close: () => browser.close() };
}
