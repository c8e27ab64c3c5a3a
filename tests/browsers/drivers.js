// Starts each browser with a new home folder. The drivers are named, so Selenium downloads nothing.
import { Capabilities, WebDriver } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import http from "selenium-webdriver/http/index.js";
import remote from "selenium-webdriver/remote/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

const NO_BACKGROUND_REQUESTS = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.search.update": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "toolkit.telemetry.enabled": false,
  // What has no switch of its own cannot find its host. The page is at an IP address.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
};

const environment = (home) => ({
  PATH: process.env.PATH,
  DISPLAY: process.env.DISPLAY,
  XAUTHORITY: process.env.XAUTHORITY,
  HOME: home,
  LANG: "C.UTF-8",
  // There is no desktop to ask for settings or a proxy.
  GSETTINGS_BACKEND: "memory",
  GIO_USE_PROXY_RESOLVER: "dummy",
  NO_AT_BRIDGE: "1",
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
});

function startFirefox(home) {
  const options = new firefox.Options();
  const preferences = {
    ...NO_BACKGROUND_REQUESTS,
    "browser.download.folderList": 2,
    "browser.download.dir": home,
    "browser.download.alwaysOpenPanel": false,
  };
  for (const [name, value] of Object.entries(preferences)) options.setPreference(name, value);
  const service = new firefox.ServiceBuilder("geckodriver").setHostname("127.0.0.1").setEnvironment(environment(home));
  return firefox.Driver.createSession(options, service.build());
}

// Its browser, MiniBrowser, makes no requests of its own.
async function startWebKit(home) {
  const port = await findFreePort("127.0.0.1");
  const service = new remote.DriverService("WebKitWebDriver", {
    hostname: "127.0.0.1",
    port,
    args: ["--host=127.0.0.1", `--port=${port}`],
    env: environment(home),
  });
  const executor = new http.Executor(new http.HttpClient(await service.start()));
  return WebDriver.createSession(executor, new Capabilities(), () => service.kill());
}

export const FIREFOX = { name: "Firefox", start: startFirefox };
export const WEBKIT = { name: "WebKitGTK", start: startWebKit };
