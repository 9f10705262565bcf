"""Firefox and WebKit through Selenium, on a virtual screen, with background networking off."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver

PROGRAMS = {
    "Firefox": ["Xvfb", "firefox-esr", "geckodriver"],
    "WebKit": ["Xvfb", "WebKitWebDriver"],
}
# Selenium is given every path, and so has nothing to download or to report.
OFFLINE = {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}

_QUIET_FIREFOX = {
    "network.dns.disabled": True,  # The test's server has an address, and needs no name.
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "services.settings.server": "data:,",
    "browser.region.network.url": "",
    **dict.fromkeys(
        [
            "app.normandy.enabled",
            "browser.newtabpage.enabled",
            "browser.safebrowsing.downloads.enabled",
            "browser.safebrowsing.malware.enabled",
            "browser.safebrowsing.phishing.enabled",
            "browser.search.update",
            "datareporting.healthreport.uploadEnabled",
            "datareporting.policy.dataSubmissionEnabled",
            "dom.push.connection.enabled",
            "extensions.getAddons.cache.enabled",
            "extensions.update.enabled",
            "media.gmp-manager.updateEnabled",
            "network.captive-portal-service.enabled",
            "network.connectivity-service.enabled",
        ],
        False,
    ),
}


def missing(name):
    return [program for program in PROGRAMS[name] if not shutil.which(program)]


@contextmanager
def _screen():
    """A virtual display. Xvfb chooses a free number, and prints it when it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


def _firefox(env):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for name, value in (_QUIET_FIREFOX | {"webgl.force-enabled": True}).items():
        options.set_preference(name, value)
    env |= {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # Or it would ignore services.settings.server.
    return webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"), env=env)
    )


def _webkit(env):
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@contextmanager
def started(name):
    with _screen() as display:
        env = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"}
        with {"Firefox": _firefox, "WebKit": _webkit}[name](env) as driver:
            driver.set_window_size(1400, 900)
            yield driver
