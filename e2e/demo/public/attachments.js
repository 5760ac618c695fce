import { createUploads } from 'tab-baton/upload';
import { $, complain, element, showList } from './dom.js';

const STATES = {
  queued: 'Waiting',
  uploading: 'Sending from this tab',
  elsewhere: 'Sending from another tab',
  paused: 'Paused',
  'needs-file': 'Attach it again to go on',
  done: 'Uploaded',
  failed: 'Failed',
};

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function showAttachments() {
  const uploads = createUploads('attachments', { endpoint: '/files', chunkSize: 512 * 1024 });

  const picker = $('#picker');
  $('#attach').onclick = () => picker.click();
  picker.onchange = () => {
    for (const file of picker.files) uploads.add(file).catch(complain);
    picker.value = '';
  };

  function showUpload(row, { id, name, size: total, sent, state, url, error }) {
    const stopped = state === 'paused' || state === 'failed';
    row.dataset.state = state;
    const link = () => Object.assign(element('a', '', name), { href: url, download: name });
    $('.name', row).replaceChildren(state === 'done' ? link() : name);
    $('.state', row).textContent = `${error?.message ?? STATES[state]} · ${size(total)}`;
    $('progress', row).value = state === 'done' ? 1 : sent / (total || 1);
    Object.assign($('.toggle', row), {
      hidden: state === 'done' || state === 'needs-file',
      textContent: stopped ? 'Resume' : 'Pause',
      onclick: () => (stopped ? uploads.resume(id) : uploads.pause(id)).catch(complain),
    });
    $('.cancel', row).onclick = () => uploads.cancel(id).catch(complain);
  }

  const show = () => showList($('#attachments'), uploads.list(), '#attachment-template', showUpload);
  uploads.subscribe(show);
  show();
}
