# The npm package and the desktop bundle, each installed outside the checkout.
npm run check:package
npm run bundle
