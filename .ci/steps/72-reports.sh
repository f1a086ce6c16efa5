# Opens the review page in Chromium, the deck in LibreOffice and the PDF in Poppler.
apt_install chromium libreoffice-impress poppler-utils fonts-noto-core fonts-noto-cjk
npm run test:system -- tests/system/reports.test.ts
