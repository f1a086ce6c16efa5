# MP4 films, which need FFmpeg.
apt_install ffmpeg
npm run test:system -- tests/system/film.test.ts
