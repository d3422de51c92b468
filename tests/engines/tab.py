from contextlib import suppress

from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


class Tab:
    """A browser's tab on one campaign. Whatever it looks for, it waits for."""

    def __init__(self, driver, campaign_url):
        self.driver, self.campaign_url = driver, campaign_url

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, 30, 0.1, ignored_exceptions=[WebDriverException])
        return wait.until(lambda _: condition(), what)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def open(self, path):
        self.driver.get(self.campaign_url + path)  # WebKit's returns before the scripts have run
        self.until(lambda: self.run("return document.readyState") == "complete", path)

    def reload(self):
        """As the reader's own button does: driver.refresh() would not refill the forms."""
        self.run("document.body.dataset.old = 1; setTimeout(() => location.reload())")
        loaded = "return !document.body.dataset.old && document.readyState === 'complete'"
        self.until(lambda: self.run(loaded), "the page to reload")

    def leave_and_come_back(self):
        here, there = self.driver.current_url, self.campaign_url + "characters/"
        loaded = "return document.readyState === 'complete' && location.href"
        self.click("nav a[href$='/characters/']")
        self.until(lambda: self.run(loaded) == there, there)
        self.run("setTimeout(() => history.back())")
        self.until(lambda: self.run(loaded) == here, here)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def click(self, selector):
        def clicked():
            element = self.driver.find_element(By.CSS_SELECTOR, selector)
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            element.click()
            return True

        self.until(clicked, f"a click on {selector}")

    def type(self, text, selector="#body"):
        self.find(selector).send_keys(text)

    def expect(self, selector, name, *values):
        """Wait until the elements that match have these values of one property."""
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e[arguments[1]])"
        with suppress(TimeoutException):
            self.until(lambda: self.run(script, selector, name) == list(values), selector)
            return
        assert self.run(script, selector, name) == list(values), self.find("main").text

    def post(self, text=""):
        if text:
            self.type(text)
        self.click("#send")
        self.expect("#body", "value", "")
